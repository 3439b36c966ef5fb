//! The `Submission` that `guesswork grade` gives to a grader.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use rhai::plugin::*;
use rhai::{FnPtr, Map};

use crate::language::{Callback, Host, Native, as_text, thrown};
use crate::process::{Command, KnownPrompts, TimeBudget};
use crate::report::Check;
use crate::support::chance::{Chance, Seed};

/// The parameters that an assignment sets in its graders, by name.
pub type Parameters = BTreeMap<String, serde_json::Value>;

/// A command with its folder and its limits.
#[derive(Debug, Clone)]
pub struct Launch {
    command: Command,
    pub time_budget: TimeBudget,
    pub prompts: KnownPrompts,
    /// The generator from which each new process gets its own seed.
    seeds: Option<Rc<RefCell<Chance>>>,
}

impl Launch {
    pub fn new(command: Command, timeout: Duration) -> Self {
        let (time_budget, prompts) = (TimeBudget::new(timeout), KnownPrompts::default());
        Self { command, time_budget, prompts, seeds: None }
    }

    pub fn next_command(&self) -> Command {
        let Some(seeds) = &self.seeds else { return self.command.clone() };
        let seed = Seed(seeds.borrow_mut().below(u64::MAX));
        self.command.clone().with_seed(seed.for_program().into())
    }
}

/// Which of a grader's checks run, and how. By default all of them run, with the script's own random generator.
#[derive(Debug, Clone, Default)]
pub struct CheckPlan {
    pub only: Option<BTreeSet<String>>,
    /// Together with the name of a check, this seed fixes the random numbers of the grader and the program in that
    /// check.
    pub seed: Option<Seed>,
    pub parameters: Parameters,
}

/// The results of a grader's run, and the names of all the checks and parameters that the grader has.
#[derive(Debug, Default)]
pub struct GraderRun {
    pub checks: Vec<Check>,
    pub check_names: Vec<String>,
    pub parameter_names: Vec<String>,
}

/// A program to grade. Clones share the record of its checks.
#[derive(Debug, Clone)]
pub struct Submission {
    launch: Launch,
    plan: Rc<CheckPlan>,
    run: Rc<RefCell<GraderRun>>,
}

impl Submission {
    pub fn new(launch: Launch, plan: CheckPlan) -> Self {
        Self { launch, plan: Rc::new(plan), run: Rc::default() }
    }

    pub(super) fn take_run(&self) -> GraderRun {
        self.run.take()
    }

    /// Gives a check its own seeds and time budget. No check depends on those before it, so leaving
    /// one out changes no other.
    fn launch_for(&self, check: &str, host: &Host) -> Launch {
        let seeds = self.plan.seed.map(|seed| {
            *host.chance() = Chance::from_seed(seed.for_check(check).0).branch(check);
            Rc::new(RefCell::new(host.chance().branch("program")))
        });
        let time_budget = TimeBudget::new(self.launch.time_budget.one_turn);
        Launch { seeds, time_budget, ..self.launch.clone() }
    }
}

#[export_module]
pub mod submission {
    pub type Submission = super::Submission;
    pub type Command = Launch;

    /// Runs one check of a grader, which finds its `submission` in a variable of that name. `body`
    /// gets the command to start, and fails the check by throwing the evidence. Any other error in
    /// it is the grader's own, and stops the grading.
    ///
    /// ```console
    /// $ guesswork grade scripts/graders/example.rhai --program 'guesswork scripts/tour.rhai'
    /// ok   knows that 28 is perfect
    /// 1 passed, 0 failed
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn check(
        context: NativeCallContext,
        submission: Submission,
        name: &str,
        body: FnPtr,
    ) -> Native<()> {
        submission.run.borrow_mut().check_names.push(name.to_owned());
        if submission.plan.only.as_ref().is_some_and(|only| !only.contains(name)) {
            return Ok(());
        }
        let launch = submission.launch_for(name, &Host::of(context.engine()));
        let error =
            Callback::new(&context, body).call(&context, None, [Dynamic::from(launch)]).err();
        let evidence = match error.as_ref().map(|error| error.unwrap_inner()) {
            None => None,
            Some(EvalAltResult::ErrorRuntime(value, _)) => {
                Some(as_text(context.engine(), value).unwrap_or_default())
            }
            Some(_) => return error.map_or(Ok(()), Err),
        };
        submission.run.borrow_mut().checks.push(Check::new(name, evidence));
        Ok(())
    }

    /// A grader's parameters: these defaults, with the values that the assignment sets in their place.
    ///
    /// ```console
    /// $ guesswork grade scripts/graders/example.rhai --show
    /// // The least that a grader needs. It grades scripts/tour.rhai.
    /// const SET = submission.parameters(#{ perfect: 28 });
    /// ...
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn parameters(submission: Submission, mut defaults: Map) -> Native<Map> {
        for (name, value) in &mut defaults {
            submission.run.borrow_mut().parameter_names.push(name.to_string());
            let Some(given) = submission.plan.parameters.get(name.as_str()) else { continue };
            let given: Dynamic = serde_json::from_value(given.clone()).map_err(thrown)?;
            let is_one_of_many = value.is_array() && !given.is_array();
            let given = if is_one_of_many { Dynamic::from_array(vec![given]) } else { given };
            if kind_of(&given) != kind_of(value) {
                return Err(thrown(format!("the parameter {name} must be {}", kind_of(value))));
            }
            *value = given;
        }
        Ok(defaults)
    }

    /// Whether the command has `--seed` or `--picks`, so that all its runs make the same choices.
    ///
    /// ```console
    /// $ guesswork grade jotto1 --show
    /// ...
    ///     if command.is_seeded || global::WORDS.length == 1 { return; }
    /// ...
    /// ```
    #[rhai_fn(get = "is_seeded")]
    pub fn is_seeded(command: Command) -> bool {
        let mut words = command.command.arguments().iter().map(|word| word.to_string_lossy());
        words.any(|word| word.starts_with("--seed") || word.starts_with("--picks"))
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show_submission(submission: Submission) -> String {
        format!("#<Submission {}>", submission.launch.command)
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show_command(command: Command) -> String {
        command.command.to_string()
    }
}

/// Names the type of a value, for an error message.
fn kind_of(value: &Dynamic) -> String {
    if let Some(items) = value.read_lock::<rhai::Array>() {
        let kinds: BTreeSet<String> = items.iter().map(kind_of).collect();
        return format!("{}, or a list of them", Vec::from_iter(kinds).join(" or "));
    }
    match value.type_name() {
        "i64" => "a whole number".to_owned(),
        "f64" => "a number with a decimal point".to_owned(),
        "bool" => "true or false".to_owned(),
        other => format!("a {other}"),
    }
}
