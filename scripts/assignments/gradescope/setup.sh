#!/bin/sh
# Gradescope runs this once, as root, to build the autograder's image.
set -e
source=$(cd "$(dirname "$0")" && pwd)
chmod +x "$source/guesswork"

for program in @PROGRAMS@; do
    if ! command -v "$program" >/dev/null; then
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install -y @PACKAGES@
        break
    fi
done

# A trial with nothing handed in, so that what this image lacks fails the build and not a student.
trial=$(mktemp -d)
mkdir "$trial/submission"
cd "$trial/submission"
"$source/guesswork" grade "$source/assignment/assignment.toml" @OPTIONS@ --gradescope ../results.json >/dev/null || true
if [ ! -s ../results.json ]; then
    echo "guesswork cannot grade in this image; if it cannot even start, choose a newer base image" >&2
    exit 1
fi
