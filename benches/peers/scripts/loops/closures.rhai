fn compose(f, g) { |x| g.call(f.call(x)) }
let factor = 3;
let step = compose(|x| x * factor + 1, |x| x % 1000003);
let calls = 0;
let count = || { calls += 1; };
let value = 1;
for i in 0..3000000 {
    value = step.call(value + i);
    count.call();
}
puts `${value} ${calls}`;
