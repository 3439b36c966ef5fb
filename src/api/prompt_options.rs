//! What a prompt or a replay starts from.

use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::plugin::*;

use crate::games::rules::Dictionary;
use crate::language::{Host, Native, thrown};
use crate::library::Topic;
use crate::repl::SessionSetup;
use crate::support::chance::Chance;
use crate::support::console::Console;
use crate::support::files::{Access, GivenFiles};
use crate::support::interrupt::Interrupt;
use crate::support::memory::MemoryLimit;
use crate::support::platform::{self, IS_BROWSER};

/// The options of a [`Prompt`](crate::Prompt) or a [`replay`](crate::replay). Start from the
/// default, and set what you need.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct PromptOptions {
    /// The seed of random choices, as with `--seed`. A replay takes its seed from the log instead.
    pub seed: Option<u64>,
    /// The memory limit in mebibytes; see
    /// [`SessionBuilder::max_memory`](crate::SessionBuilder::max_memory).
    pub max_memory: Option<usize>,
    /// Texts that stand in for files, by their paths. `import`, `read_file`, `:load` and a log's
    /// commands look here before they look for a real file.
    pub files: BTreeMap<String, String>,
    /// Whether real files may be used; see
    /// [`SessionBuilder::allow_files`](crate::SessionBuilder::allow_files).
    pub allow_files: bool,
    /// Raising this interrupt ends the running entry, or the replay.
    pub interrupt: Interrupt,
}

impl PromptOptions {
    pub(crate) fn host(
        &self,
        console: Rc<dyn Console>,
        chance: Chance,
        words: Option<Dictionary>,
    ) -> Rc<Host> {
        let host = Host::new(console, self.interrupt.clone(), chance, words);
        host.memory_limit.set(self.max_memory.map_or(MemoryLimit::NONE, MemoryLimit::of_mib));
        host.access.replace(self.access());
        host.given_files.replace(self.given_files());
        host
    }

    pub(crate) fn given_files(&self) -> GivenFiles {
        GivenFiles::new(self.files.iter().map(|(path, text)| (path.as_str(), text.as_str())))
    }

    /// Access is not denied in a browser, which has no files and has its own errors to say so.
    pub(crate) fn access(&self) -> Access {
        if self.allow_files || IS_BROWSER { Access::Full } else { Access::None }
    }

    pub(crate) fn setup(&self, arguments: Vec<String>) -> SessionSetup {
        let refusals = Topic::Added {
            title: "Only in the guesswork command",
            module: || exported_module!(refusals),
        };
        SessionSetup {
            topics: Topic::OWN.into_iter().chain([refusals]).collect(),
            arguments,
            language: None,
        }
    }
}

#[export_module]
mod refusals {
    /// Starts another program, which only the guesswork command can do.
    #[rhai_fn(name = "spawn", name = "talk", volatile, return_raw)]
    pub fn start(command: &str) -> Native<()> {
        platform::mark_entry_unrepeatable();
        let place = if IS_BROWSER { "a browser" } else { "this prompt" };
        Err(thrown(format!("cannot start {command}: {place} cannot run other programs")))
    }
}
