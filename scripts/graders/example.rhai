// The least that a grader needs. It grades scripts/tour.rhai.
const SET = submission.parameters(#{ perfect: 28 });

submission.check(`knows that ${SET.perfect} is perfect`, |command| {
    let tour = talk(command);
    tour.answer(SET.perfect);
    if !tour.says("is perfect") { tour.fail("A number that is the sum of its divisors is perfect."); }
});
