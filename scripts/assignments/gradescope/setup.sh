#!/bin/sh
# Gradescope runs this once, as root, to build the autograder's image.
set -e
source=$(cd "$(dirname "$0")" && pwd)
chmod +x "$source/guesswork"

install() {
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y "$@"
}

# If the image's libraries are too old for guesswork, it gets those of the system that made it.
if ! "$source/guesswork" --version >/dev/null 2>&1 && [ -f "$source/lib/ld.so" ]; then
    command -v patchelf >/dev/null || install patchelf
    chmod +x "$source/lib/ld.so"
    patchelf --set-interpreter "$source/lib/ld.so" "$source/guesswork"
    patchelf --force-rpath --set-rpath "$source/lib" "$source/guesswork"
fi

for program in @PROGRAMS@; do
    if ! command -v "$program" >/dev/null; then
        install @PACKAGES@
        break
    fi
done

# The image's usual Java is 11, and students write for 17.
case " @PROGRAMS@ " in *" javac "*)
    if [ "$(javac -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p')" -lt 17 ]; then
        install openjdk-17-jdk-headless
    fi
    ;;
esac

# A trial with nothing handed in, so that what this image lacks fails the build and not a student.
trial=$(mktemp -d)
mkdir "$trial/submission"
cd "$trial/submission"
"$source/guesswork" grade "$source/assignment/assignment.toml" @OPTIONS@ \
    --seed 1 --no-sandbox --gradescope ../results.json >/dev/null || true
if [ ! -s ../results.json ]; then
    echo "guesswork cannot grade in this image" >&2
    exit 1
fi
