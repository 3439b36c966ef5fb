//! The body of a function that makes an instance of a class.

use std::rc::Rc;

use rhai::{Expr, Position};

use crate::language::classes::{Class, Instance};
use crate::language::direct_calls::Binding;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::class_cache::ClassCache;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::runtime::BoundFunction;
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;

pub fn construction(builder: &mut Builder, class: Rc<Class>, mut node: Expr) -> Term {
    let mut operands = Operands::default();
    let Expr::Custom(custom, _) = &mut node else { unreachable!("it is a node") };
    let arguments = custom.inputs.iter_mut().map(|it| builder.operand(&mut operands, it)).collect();
    let slow_path = SlowPath::on_target(node, operands);
    Construction { class, inits: ClassCache::default(), arguments, slow_path }.into()
}

struct Construction {
    class: Rc<Class>,
    inits: ClassCache<usize>,
    arguments: Box<[Term]>,
    slow_path: SlowPath,
}

impl Construction {
    /// Returns the class's `init`, unless it has none for these arguments.
    #[inline(always)]
    fn init(&self, machine: &Machine) -> Option<BoundFunction> {
        if self.class.version() == 0 {
            return None;
        }
        let binding = self.inits.get(self.class.version(), || {
            let init = self.class.init(self.arguments.len()).ok()??;
            Some(machine.runtime.binding_of_method(&init).0)
        });
        Some(machine.runtime.function(Binding(binding?)))
    }
}

impl Evaluate for Construction {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let frame = machine.slots.height();
        self.arguments.iter().try_for_each(|argument| argument.push(machine))?;
        let Some(BoundFunction::Compiled(init)) = self.init(machine) else {
            self.slow_path.fill_from(&mut machine.slots, frame);
            machine.slots.truncate(frame);
            return self.slow_path.value(machine);
        };
        let instance = Instance::new(&self.class);
        let result = machine.call_method(&init, frame, instance.clone(), Position::NONE);
        instance.end_init();
        machine.held.discard(result?);
        Ok(machine.held.keep_instance(instance))
    }
}
