//! Finds changes that are lost, because they are made to a copy that nothing reads afterwards.
//!
//! The compiler puts a [`Watch`] on each change that is lost unless it reaches a shared value, such as a `List`. The
//! change is certain to be lost if no value in its chain can be a shared one.

use rhai::Expr;

use super::Inspector;
use super::types::Type;
use crate::language::chains::{Place, Watch};
use crate::language::rewrites::LostAssignment;
use crate::language::tree::{Link, closure_constant, node_in};

impl Inspector<'_> {
    /// Reports the change that a chain makes, if it is certain to be lost. `owners` has the type of
    /// the value that each link applies to.
    pub(super) fn check_change(
        &mut self,
        watch: &Watch,
        root: &Expr,
        links: &[Link],
        owners: &[Type],
        is_assigned: bool,
    ) {
        let Some((last, path)) = links.split_last() else { return };
        if !is_assigned && !self.surely_changes(last, watch) {
            return;
        }
        let last_method = path.iter().rposition(|link| link.method().is_some());
        let (place, start) = last_method.map_or((Place::Root, 0), |at| (Place::Result, at + 1));
        let Some(loss) = watch.loss_at(place) else { return };
        let stays_in_copy =
            |at: usize| owners[at].is_copied() || !self.may_enter_shared_value(&links[at]);
        if !(start + 1..links.len()).all(stays_in_copy) {
            return;
        }
        let mistake = self.mistake(*watch.error(loss), watch.position, true);
        if stays_in_copy(start) {
            self.mistakes.push(mistake);
        } else if let (Expr::Variable(variable, ..), Some(function), 0) =
            (root, &self.body.function, start)
            && let Some(index) = self.body.parameters.iter().position(|name| *name == variable.1)
            && self.body.steady.contains(&variable.1)
        {
            self.lost_if_copy
                .push(((function.clone(), self.body.parameters.len(), index), mistake));
        }
    }

    /// Checks whether the link calls a native method that changes its receiver, and has no other purpose.
    fn surely_changes(&self, link: &Link, watch: &Watch) -> bool {
        let (catalog, Some(call)) = (self.known.catalog(), link.method()) else { return false };
        let may_be_own = self
            .survey
            .functions_outside_classes
            .contains(&(call.name.to_string(), call.args.len()))
            || self.survey.keys.contains(call.name.as_str());
        // With a closure, as in `for_each` and `sort_by`, the method may change nothing.
        let has_closure = call.args.iter().any(|it| closure_constant(&mut it.clone()).is_some());
        !may_be_own
            && !has_closure
            && catalog.may_change(&call.name, call.args.len() + 1)
            && (!watch.is_returned || catalog.works_in_place(&call.name))
    }

    /// Whether the program can have a shared value that this link applies to.
    fn may_enter_shared_value(&self, link: &Link) -> bool {
        let survey = self.survey;
        // The name of a shared type starts with a capital letter.
        let mut shared =
            survey.made_types.iter().filter(|name| name.starts_with(char::is_uppercase));
        let has_member = |name: &str, type_name: &str| {
            self.known.catalog().named(name).iter().any(|it| it.is_method_of(type_name))
        };
        match (link.method(), link.property()) {
            _ if !survey.is_whole => true,
            (Some(call), _) => {
                survey.functions.contains(&(call.name.to_string(), call.args.len()))
                    || shared.any(|it| has_member(&call.name, it))
            }
            (_, Some(name)) => {
                survey.fields.contains(name) || shared.any(|it| has_member(name, it))
            }
            _ => shared.any(|name| matches!(name.as_str(), "Hash" | "List")),
        }
    }

    pub(super) fn check_lost_assignment(&mut self, value: &Expr) {
        let Some(assignment) = node_in::<LostAssignment>(value) else { return };
        let may_be_list = !self.survey.is_whole || self.survey.made_types.contains("List");
        let may_be_callers_variable = self
            .body
            .function
            .as_ref()
            .is_some_and(|it| self.survey.called_with_scope.contains(it));
        if let Some(loss) = assignment.watch.loss_at(Place::Root)
            && !(assignment.is_update && may_be_list)
            && !may_be_callers_variable
        {
            self.report(*assignment.watch.error(loss), assignment.watch.position, true);
        }
    }
}
