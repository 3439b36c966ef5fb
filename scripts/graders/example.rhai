// The least that a grader needs. It grades scripts/tour.rhai.
submission.check("knows that 28 is perfect", |command| {
    let tour = spawn(command);
    tour.expect("Pick a number: ");
    tour.send(28);
    tour.expect("28 is perfect!");
    tour.expect_end();
});
