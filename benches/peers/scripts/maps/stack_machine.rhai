// Assembles a program for a stack machine, and runs it. The program counts primes by trial division.

const SOURCE = `
    push 2
    store n
  next:
    push 2
    store d
  try:
    load d
    dup
    mul
    load n
    greater
    jump_if prime
    load n
    load d
    mod
    not
    jump_if done
    load d
    push 1
    add
    store d
    jump try
  prime:
    load count
    push 1
    add
    store count
  done:
    load n
    push 1
    add
    dup
    store n
    push 12000
    greater
    not
    jump_if next
    halt`;

fn assemble(source) {
    let labels = #{};
    let code = [];
    for line in source.split("\n") {
        let words = line.split();
        if words.is_empty() { continue }
        if words[0].ends_with(":") {
            labels[words[0][0..-1]] = code.len();
        } else {
            code.push(#{ op: words[0], argument: words.get(1) });
        }
    }
    for i in 0..code.len() {
        if code[i].op == "push" { code[i].argument = code[i].argument.to_i() }
        if code[i].op.starts_with("jump") { code[i].argument = labels[code[i].argument] }
    }
    code
}

fn put(value) { this.stack.push(value) }
fn get() { this.stack.pop() }

fn execute(instruction) {
    switch instruction.op {
        "push" => this.put(instruction.argument),
        "load" => this.put(this.memory[instruction.argument] ?? 0),
        "store" => this.memory[instruction.argument] = this.get(),
        "dup" => this.put(this.stack[-1]),
        "add" => this.put(this.get() + this.get()),
        "mul" => this.put(this.get() * this.get()),
        "mod" => { let divisor = this.get(); this.put(this.get() % divisor) }
        "greater" => this.put(if this.get() < this.get() { 1 } else { 0 }),
        "not" => this.put(if this.get() == 0 { 1 } else { 0 }),
        "jump" => this.counter = instruction.argument,
        "jump_if" => if this.get() != 0 { this.counter = instruction.argument },
        "halt" => this.running = false,
        _ => throw `unknown instruction ${instruction.op}`,
    }
}

fn run(code) {
    while this.running {
        this.counter += 1;
        this.steps += 1;
        this.execute(code[this.counter - 1]);
    }
}

let machine = #{ stack: [], memory: #{}, counter: 0, steps: 0, running: true };
machine.run(assemble(SOURCE));
puts `${machine.memory.count} ${machine.steps}`;
