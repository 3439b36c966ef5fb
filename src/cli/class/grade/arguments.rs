//! The command line of `guesswork grade`.

use std::path::PathBuf;
use std::time::Duration;

use crate::cli::class::options::{ClassOptions, Reports};
use crate::cli::context::parse_seconds;
use crate::process::Command;

#[derive(Debug, clap::Args)]
#[command(mut_arg("submissions", |option| option.help("Grade each subfolder of DIR; for an assignment, also the zip file that an LMS exports")))]
pub struct GradeArguments {
    /// An assignment: ruby-homework, rhai-homework, java-number-game or a .toml file. With --program, a grader:
    /// bagels, jotto1, jotto2, numbers, functions or a Rhai script
    #[arg(value_name = "ASSIGNMENT|GRADER")]
    pub grader: PathBuf,
    /// The program for a grader to grade, such as 'ruby bagels.rb'
    #[arg(long, value_name = "COMMAND")]
    pub program: Option<Command>,
    /// Fail a check when the program takes longer than S seconds to answer [default: 5, or the assignment's]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,
    /// Print the assignment or the grader, to copy and change
    #[arg(long, conflicts_with = "program")]
    pub show: bool,
    #[command(flatten)]
    pub class: ClassOptions,
    #[command(flatten)]
    pub options: AssignmentOptions,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "An assignment")]
pub struct AssignmentOptions {
    /// Write the gradebook, a sheet for your own marks, a page for each student and one for the class into DIR
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The gradebook as the LMS exports it, to be given back with the marks filled in
    #[arg(long, value_name = "FILE", requires = "submissions")]
    pub roster: Option<PathBuf>,
    /// The roster's column that takes the marks
    #[arg(long, value_name = "NAME", requires = "roster")]
    pub grade_column: Option<String>,
    /// Mark only this part; give the option once for each
    #[arg(long = "part", value_name = "NAME", allow_hyphen_values = true)]
    pub parts: Vec<String>,
    /// Try your own solution in DIR first, with several seeds, and stop unless it earns full marks
    #[arg(long, value_name = "DIR")]
    pub solution: Option<PathBuf>,
    /// Also mark the work that has not changed since the last run
    #[arg(long, requires_all = ["out", "submissions"])]
    pub regrade: bool,
    /// Take the student of this name or id out of the folder of --out
    #[arg(long, value_name = "NAME", requires = "out")]
    pub remove: Vec<String>,
    /// Write the feedback as the zip file that Moodle or Canvas takes back
    #[arg(long, value_name = "FILE", requires = "out")]
    pub feedback: Option<PathBuf>,
    /// Write each student's code into a folder of its own in DIR, as JPlag needs it
    #[arg(long, value_name = "DIR", requires = "out")]
    pub unpack: Option<PathBuf>,
    /// Print the marks as JSON
    #[arg(long)]
    pub json: bool,
    /// Fail the checks that are left when a submission has taken S seconds
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    pub time_limit: Option<Duration>,
    /// Read the seed from FILE, where no other program sees it
    #[arg(long, value_name = "FILE", hide = true)]
    pub seed_file: Option<PathBuf>,
    /// Write a zip file to upload to Gradescope as the autograder, and grade nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["submissions", "out", "json", "no_sandbox", "csv", "junit", "gradescope"])]
    pub autograder: Option<PathBuf>,
}
