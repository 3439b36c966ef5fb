//! The body of a function that makes an instance of a class.

use std::rc::Rc;

use rhai::{Expr, Position};

use crate::language::classes::{Class, Instance};
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::entry::CompiledFunction;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::method_table::{MethodCall, MethodTable};
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;

pub fn construction(builder: &mut Builder, class: Rc<Class>, mut node: Expr) -> Term {
    let mut operands = Operands::default();
    let Expr::Custom(custom, _) = &mut node else { unreachable!("it is a node") };
    let inits =
        builder.runtime.method_table(MethodCall::Constructor { arguments: custom.inputs.len() });
    let arguments = custom.inputs.iter_mut().map(|it| builder.operand(&mut operands, it)).collect();
    let slow_path = SlowPath::on_target(node, operands);
    Construction { class, inits, arguments, slow_path }.into()
}

struct Construction {
    class: Rc<Class>,
    inits: Rc<MethodTable>,
    arguments: Box<[Term]>,
    slow_path: SlowPath,
}

impl Construction {
    /// Looks up and caches the class's `init` for this number of arguments. Returns `None` if there is no such `init`,
    /// or if it is not compiled.
    #[cold]
    fn look_up_init(&self, machine: &Machine) -> Option<Rc<CompiledFunction>> {
        let init =
            machine.runtime.compiled_method(&*self.class.init(self.arguments.len()).ok()??)?;
        self.inits.add(&self.class, init.clone());
        Some(init)
    }
}

impl Evaluate for Construction {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let frame = machine.slots.height();
        machine.push_all(&self.arguments)?;
        let Some(init) = self.inits.get(&self.class).or_else(|| self.look_up_init(machine)) else {
            self.slow_path.fill_from(&mut machine.slots, frame);
            machine.slots.truncate(frame);
            return self.slow_path.value(machine);
        };
        let instance = Instance::new(&self.class);
        let result = machine.call_method(&init, frame, instance.clone(), &Position::NONE);
        instance.end_init();
        machine.held.discard(result?);
        Ok(machine.held.keep_instance(instance))
    }
}
