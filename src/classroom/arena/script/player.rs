//! Runs an entrant's script in a restricted session, and keeps the `this` that holds its state.

use std::any::TypeId;
use std::convert::Infallible;
use std::rc::Rc;

use rhai::module_resolvers::DummyModuleResolver;
use rhai::{Array, Dynamic, Map};

use super::BackgroundConsole;
use crate::classroom::arena::entrant::{Role, Solver};
use crate::classroom::arena::protocol::Request;
use crate::games::rules::{Game, Preset};
use crate::games::solver::Candidates;
use crate::language::classes::{Class, Instance};
use crate::language::{Ending, Host, RunError, Session, Source};
use crate::library::{self, Topic};
use crate::support::chance::Chance;
use crate::support::interrupt::Interrupt;

/// A script that turns the protocol's text into script values and back.
const VALUES: &str = include_str!("values.rhai");

/// Whatever went wrong in a script, in one line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thrown(pub String);

/// A copy of a finder's state, which is everything that its next guess can depend on.
pub struct PlayerState {
    this: Dynamic,
    chance: Chance,
}

pub struct ScriptPlayer {
    role: Role,
    session: Session,
    /// The class that plays, or `None` if the script's top-level functions do.
    class: Option<Rc<Class>>,
    this: Dynamic,
    game: Game,
    /// The state of the random generator just after the script was loaded.
    first_chance: Chance,
    /// The types whose copies share no mutable state.
    value_types: Vec<TypeId>,
}

impl ScriptPlayer {
    pub fn load(
        role: Role,
        source: &Source,
        seed: u64,
        game: Game,
        solver: Solver,
    ) -> Result<Self, Thrown> {
        let chance = Chance::from_seed(seed);
        let dictionary = if game.has_words() { Some(game.dictionary()) } else { None };
        let host = Host::new(Rc::new(BackgroundConsole), Interrupt::default(), chance, dictionary);
        host.bars_solver.set(solver == Solver::Barred);
        let topics: Vec<Topic> =
            Topic::OWN.into_iter().filter(|topic| topic.is_confined()).collect();
        let mut session = Session::new(host.clone(), |engine, natives| {
            library::install(engine, natives, &host, &topics);
            engine.set_module_resolver(DummyModuleResolver).disable_symbol("import");
        });
        drop(value(session.run_script(source))?);
        let required: &[_] = match role {
            Role::Finder => &[("make_a_guess", ""), ("process", "clue")],
            Role::Keeper => &[("respond", "guess")],
        };
        let count = |parameter: &str| usize::from(!parameter.is_empty());
        let missing = required.iter().find(|(name, it)| !session.has_function(name, count(it)));
        let can_play = |class: &Rc<Class>| {
            required.iter().all(|(name, it)| class.method(name, count(it)).is_some())
        };
        let class = match missing {
            None => None,
            Some((name, parameter)) => {
                Some(playing_class(&session, can_play)?.ok_or_else(|| {
                    Thrown(format!(
                        "a {role} must define fn {name}({parameter}), by itself or in a class"
                    ))
                })?)
            }
        };
        let samples = value(session.run_script(&Source::new("the arena", VALUES)))?.cast::<Array>();
        let value_types = samples
            .iter()
            .map(Dynamic::type_id)
            .chain([TypeId::of::<Game>(), TypeId::of::<Candidates>()])
            .collect();
        let first_chance = host.chance().clone();
        Ok(Self { role, session, class, this: Dynamic::UNIT, game, first_chance, value_types })
    }

    /// Starts a game, or tells a finder a clue.
    pub fn handle(&mut self, request: Request<'_>) -> Result<(), Thrown> {
        match request {
            Request::New { .. } => self.start(),
            Request::Clue(clue) => {
                let clue = self.typed("arena_similarity", clue)?;
                self.call("process", Some(clue)).map(drop)
            }
            Request::Guess(guess) => self.respond(guess).map(drop),
        }
    }

    pub fn guess(&mut self) -> Result<String, Thrown> {
        let guess = self.call("make_a_guess", None)?;
        self.text(guess)
    }

    pub fn respond(&mut self, guess: &str) -> Result<String, Thrown> {
        let guess = self.typed("arena_number", guess)?;
        let clue = self.call("respond", Some(guess))?;
        self.text(clue)
    }

    /// Returns a copy of the state, and its size as a number of values. Returns `None` if the size is over `room` or
    /// the state cannot be copied.
    pub fn snapshot(&self, room: usize) -> Option<(PlayerState, usize)> {
        let mut left = room;
        match Instance::within(&self.this) {
            Some(instance) => {
                instance.values().iter().try_for_each(|(_, it)| self.measure(it, &mut left))?
            }
            None => self.measure(&self.this, &mut left)?,
        }
        let chance = self.session.host().chance().clone();
        Some((PlayerState { this: copy_of(&self.this), chance }, room - left))
    }

    pub fn restore(&mut self, state: &PlayerState) {
        self.this = copy_of(&state.this);
        *self.session.host().chance() = state.chance.clone();
    }

    fn start(&mut self) -> Result<(), Thrown> {
        // A keeper's random generator is not reset, so that it draws a new secret in each game.
        if self.role == Role::Finder {
            *self.session.host().chance() = self.first_chance.clone();
        }
        let game = Dynamic::from(self.game.clone());
        let has_start = match &self.class {
            Some(class) => {
                let arguments = &mut [game.clone()][..usize::from(class.init(1).is_ok())];
                self.this = value(self.session.instantiate(class, arguments))?;
                class.method("start", 1).is_some()
            }
            None => {
                self.this = Map::new().into();
                self.session.has_function("start", 1)
            }
        };
        if has_start {
            drop(self.call("start", Some(game))?);
        }
        Ok(())
    }

    fn call(&mut self, name: &str, mut argument: Option<Dynamic>) -> Result<Dynamic, Thrown> {
        value(self.session.call_method(name, &mut self.this, argument.as_mut_slice()))
    }

    /// Converts a guess or a clue to a script's value. The Number Game has classes for them, and in
    /// all other games they are strings.
    fn typed(&mut self, class: &str, text: &str) -> Result<Dynamic, Thrown> {
        let is_decimal = self.game.preset() == Some(Preset::Numbers)
            && self.game.symbol_count() <= 10
            && self.game.variant().alphabet.is_none();
        if !is_decimal {
            return Ok(text.into());
        }
        value(self.session.call_method(class, &mut text.into(), &mut []))
    }

    fn text(&mut self, mut answer: Dynamic) -> Result<String, Thrown> {
        Ok(value(self.session.call_method("arena_text", &mut answer, &mut []))?.to_string())
    }

    /// Subtracts the size of `value` from `left`. Returns `None` if the value is too large, or if a copy of it could
    /// share mutable state.
    fn measure(&self, value: &Dynamic, left: &mut usize) -> Option<()> {
        if value.is_shared() {
            return None;
        }
        *left = left.checked_sub(1)?;
        if let Ok(items) = value.as_array_ref() {
            return items.iter().try_for_each(|item| self.measure(item, left));
        }
        if let Ok(fields) = value.as_map_ref() {
            return fields.values().try_for_each(|field| self.measure(field, left));
        }
        if let Ok(text) = value.as_immutable_string_ref() {
            *left = left.checked_sub(text.len() / size_of::<Dynamic>())?;
        }
        if let Some(candidates) = value.read_lock::<Candidates>() {
            *left = left.checked_sub(candidates.len())?;
        }
        if self.value_types.contains(&value.type_id()) { Some(()) } else { None }
    }
}

/// Returns the class that can play, ignoring any that another such class extends. It is an error if there are several.
fn playing_class(
    session: &Session,
    can_play: impl Fn(&Rc<Class>) -> bool,
) -> Result<Option<Rc<Class>>, Thrown> {
    let mut classes = session.vocabulary().classes();
    classes.retain(can_play);
    let parents: Vec<Rc<Class>> = classes.iter().filter_map(|class| class.parent()).collect();
    classes.retain(|class| !parents.iter().any(|parent| Rc::ptr_eq(parent, class)));
    match &classes[..] {
        [one, other, ..] => Err(Thrown(format!(
            "both {} and {} could play; keep one in the file",
            one.name, other.name
        ))),
        _ => Ok(classes.pop()),
    }
}

/// Copies a player's `this`. `measure` has checked that its parts share no mutable state.
fn copy_of(this: &Dynamic) -> Dynamic {
    let Some(instance) = Instance::within(this) else { return this.clone() };
    let Ok(copy) = instance.copy_with(|field| Ok::<_, Infallible>(field.clone()));
    Dynamic::from(copy)
}

fn value(ended: Result<Ending, RunError>) -> Result<Dynamic, Thrown> {
    match ended {
        Ok(Ending::Value(value)) => Ok(value),
        Ok(Ending::Exit(_)) => Err(Thrown("the script called exit".to_owned())),
        Err(RunError::Script(diagnostic)) => Err(Thrown(diagnostic.summary())),
        Err(RunError::Console(error)) => Err(Thrown(error.to_string())),
    }
}
