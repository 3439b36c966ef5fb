SOURCE = "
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
    halt"

def assemble(source)
  labels = {}
  code = []
  source.split("\n").each do |line|
    words = line.split
    next if words.empty?
    if words[0].end_with?(":")
      labels[words[0][0...-1]] = code.length
    else
      code << { op: words[0], argument: words[1] }
    end
  end
  code.each do |instruction|
    instruction[:argument] = instruction[:argument].to_i if instruction[:op] == "push"
    instruction[:argument] = labels[instruction[:argument]] if instruction[:op].start_with?("jump")
  end
  code
end

def put(machine, value) = machine[:stack].push(value)
def get(machine) = machine[:stack].pop

def execute(machine, instruction)
  case instruction[:op]
  when "push" then put(machine, instruction[:argument])
  when "load" then put(machine, machine[:memory][instruction[:argument]] || 0)
  when "store" then machine[:memory][instruction[:argument]] = get(machine)
  when "dup" then put(machine, machine[:stack][-1])
  when "add" then put(machine, get(machine) + get(machine))
  when "mul" then put(machine, get(machine) * get(machine))
  when "mod" then divisor = get(machine); put(machine, get(machine) % divisor)
  when "greater" then put(machine, get(machine) < get(machine) ? 1 : 0)
  when "not" then put(machine, get(machine) == 0 ? 1 : 0)
  when "jump" then machine[:counter] = instruction[:argument]
  when "jump_if" then machine[:counter] = instruction[:argument] if get(machine) != 0
  when "halt" then machine[:running] = false
  else raise "unknown instruction #{instruction[:op]}"
  end
end

def run(machine, code)
  while machine[:running]
    machine[:counter] += 1
    machine[:steps] += 1
    execute(machine, code[machine[:counter] - 1])
  end
end

machine = { stack: [], memory: {}, counter: 0, steps: 0, running: true }
run(machine, assemble(SOURCE))
puts "#{machine[:memory]["count"]} #{machine[:steps]}"
