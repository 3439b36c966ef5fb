class Packet
  attr_accessor :kind, :payload, :hops, :next
  def initialize(kind, payload); @kind = kind; @payload = payload; @hops = 0; @next = nil; end
end

class Mailbox
  def initialize; @head = nil; @tail = nil; @size = 0; end
  def empty? = @head.nil?
  def put(packet)
    packet.next = nil
    if @tail.nil? then @head = packet else @tail.next = packet end
    @tail = packet
    @size += 1
  end
  def take
    packet = @head
    @head = packet.next
    @tail = nil if @head.nil?
    @size -= 1
    packet
  end
end

class Task
  attr_accessor :priority, :mailbox, :runs, :lower
  def initialize(priority); @priority = priority; @mailbox = Mailbox.new; @runs = 0; @lower = nil; end
  def ready? = !@mailbox.empty?
  def send_to(task, packet); packet.hops += 1; task.mailbox.put(packet); end
  def step; @runs += 1; handle(@mailbox.take); end
end

class Source < Task
  def initialize(priority, target, count); super(priority); @target = target; @left = count; @state = 7; end
  def ready? = @left > 0
  def step
    @runs += 1
    @left -= 1
    @state = (@state * 1103 + 12345) % 65536
    kind = @state % 3 == 0 ? :control : :data
    send_to(@target, Packet.new(kind, @state))
  end
end

class Router < Task
  def initialize(priority, workers, sink); super(priority); @workers = workers; @sink = sink; @turn = 0; end
  def handle(packet)
    return send_to(@sink, packet) if packet.kind == :control
    @turn = (@turn + 1) % @workers.length
    send_to(@workers[@turn], packet)
  end
end

class Worker < Task
  def initialize(priority, sink); super(priority); @sink = sink; end
  def handle(packet)
    packet.payload = packet.payload / 2 + @priority
    if packet.payload % 2 == 0 && packet.hops < 5 then send_to(self, packet) else send_to(@sink, packet) end
  end
end

class Sink < Task
  attr_reader :total, :hops
  def initialize(priority); super; @total = 0; @hops = 0; end
  def handle(packet); @total += packet.payload; @hops += packet.hops; end
end

class Scheduler
  def initialize(tasks)
    @first = nil
    tasks.sort_by(&:priority).each do |task|
      task.lower = @first
      @first = task
    end
  end
  def next_task
    task = @first
    task = task.lower while task && !task.ready?
    task
  end
  def run
    steps = 0
    while (task = next_task)
      task.step
      steps += 1
    end
    steps
  end
end

sink = Sink.new(9)
workers = (4..7).map { |priority| Worker.new(priority, sink) }
router = Router.new(2, workers, sink)
steps = Scheduler.new(workers + [sink, router, Source.new(1, router, 120000)]).run
puts "#{steps} #{sink.total} #{sink.hops} #{workers.map(&:runs)}"
