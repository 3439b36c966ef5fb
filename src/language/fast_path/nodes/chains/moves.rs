//! Chains that move or lend an array or a map out of their variable, in place of copying it.

use rhai::Expr;

use super::peek::{Peek, Wanted};
use super::{Chain, ChainUse, Link, LinkKind};
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::item_loans::{ItemKey, ItemKeys};
use crate::language::fast_path::last_reads::{Verdict, WrittenKey};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slot::State;
use crate::language::fast_path::term::Term;
use crate::language::fast_path::value::Value;
use crate::language::tree;

/// The claims that decide whether the item that a chain reads can be moved or lent out of its variable; see
/// [`last_reads`](crate::language::fast_path::last_reads).
#[derive(Default)]
pub struct Claims {
    is_last: Verdict,
    is_replaced: Verdict,
    is_alone: Verdict,
}

impl Claims {
    pub fn make(builder: &mut Builder, slot: usize, keys: &[WrittenKey], usage: ChainUse) -> Self {
        let reads = &mut builder.last_reads;
        let is_alone =
            if usage == ChainUse::Argument { reads.claim_alone(slot) } else { Verdict::default() };
        Self {
            is_last: reads.claim_last(slot),
            is_replaced: reads.claim_replaced(slot, keys),
            is_alone,
        }
    }

    #[inline]
    pub fn any(&self) -> bool {
        self.is_last.holds() || self.is_alone.holds() || self.is_replaced.holds()
    }
}

/// Returns the keys of the first links, as far as they are names, literals and variables.
pub fn written_keys(builder: &mut Builder, links: &[tree::Link]) -> Vec<WrittenKey> {
    let key = |link: &tree::Link| match &link.operand {
        Expr::Property(name, _) => Some(WrittenKey::Name(name.2.clone())),
        Expr::StringConstant(name, _) => Some(WrittenKey::Name(name.clone())),
        Expr::IntegerConstant(index, _) => Some(WrittenKey::Index(*index)),
        other => builder.variable(other).map(|variable| WrittenKey::Variable(variable.slot)),
    };
    links.iter().map_while(key).collect()
}

impl Chain {
    /// Returns the value of a chain that only reads its variable. The item is moved or lent if the chain's claims allow
    /// that, and copied otherwise.
    #[inline(always)]
    pub(super) fn read_or_move(
        &self,
        machine: &mut Machine,
        slot: usize,
        place: usize,
    ) -> Option<Value> {
        // What is inside a field cannot be moved out of it.
        let is_instance = machine.slots.get(slot).instance.is_some();
        let wanted = if is_instance { Wanted::Copy } else { Wanted::CopyUnlessClaimed };
        match (Peek { chain: self, machine, place, wanted }).at_variable(&self.links, slot) {
            None => self.without_copy(machine, slot, place),
            value => value,
        }
    }

    #[inline(never)]
    pub(super) fn without_copy(
        &self,
        machine: &mut Machine,
        slot: usize,
        place: usize,
    ) -> Option<Value> {
        if !self.claims.any() {
            return None;
        }
        let moved =
            self.keys(machine, place).and_then(|it| self.move_item(machine, slot, it, place));
        moved.or_else(|| self.peek(machine, 0, &machine.slots.get(slot).value, place))
    }

    fn move_item(
        &self,
        machine: &mut Machine,
        slot: usize,
        keys: ItemKeys,
        place: usize,
    ) -> Option<Value> {
        let Claims { is_last, is_replaced, is_alone } = &self.claims;
        let is_replaced = is_replaced.holds() && !self.has_captured_key(machine);
        let (root, slots) = (machine.slots.frame + slot, &mut machine.slots);
        if is_replaced {
            slots.make_own(slot);
        }
        if slots.holders(root) != Some(1) {
            return None;
        }
        if is_last.holds() && slots.get(slot).state == State::Lent {
            slots.make_own(slot);
        }
        if (is_last.holds() || is_replaced) && slots.get(slot).is_private() {
            return machine.held.keep_with(|target| slots.take_item(root, &keys, target));
        }
        let loan = if is_alone.holds() {
            slots.lend_item(root, keys, place)
        } else if is_last.holds() && slots.get(slot).state == State::Borrowed {
            slots.exchange_for_item(root, keys)
        } else {
            None
        };
        loan.map(|loan| machine.held.keep_loan(loan.into(), State::Borrowed))
    }

    #[inline(always)]
    fn keys(&self, machine: &Machine, place: usize) -> Option<ItemKeys> {
        let key = |link| self.key(machine, link, place);
        Some(match &self.links[..] {
            [only] => ItemKeys::One(key(only)?),
            all => ItemKeys::Several(all.iter().map(key).collect::<Option<_>>()?),
        })
    }

    #[inline(always)]
    fn key(&self, machine: &Machine, link: &Link, place: usize) -> Option<ItemKey> {
        let index = match &link.kind {
            LinkKind::Property(property) => return Some(ItemKey::Name(property.name.clone())),
            LinkKind::Index(operand) => self.index(machine, *operand, place)?,
            LinkKind::Method(_) => return None,
        };
        match index.as_int() {
            Some(index) => Some(ItemKey::Index(index)),
            None => Some(ItemKey::Name(index.as_text()?.clone())),
        }
    }

    /// Whether a closure could change an index, so that the assignment goes to another item.
    fn has_captured_key(&self, machine: &Machine) -> bool {
        self.operands.iter().any(|operand| {
            matches!(operand, Term::Variable(key) if machine.slots.get(key.slot).value.is_shared())
        })
    }
}
