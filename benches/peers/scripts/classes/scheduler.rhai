// Tasks of four kinds pass packets to each other. The ready task of the highest priority runs next.

class Packet {
    fn init(kind, payload) { this.kind = kind; this.payload = payload; this.hops = 0; this.next = nil }
}

class Mailbox {
    fn init() { this.head = nil; this.tail = nil; this.size = 0 }
    fn is_empty() { this.head == nil }
    fn put(packet) {
        packet.next = nil;
        if this.tail == nil { this.head = packet } else { this.tail.next = packet }
        this.tail = packet;
        this.size += 1;
    }
    fn take() {
        let packet = this.head;
        this.head = packet.next;
        if this.head == nil { this.tail = nil }
        this.size -= 1;
        packet
    }
}

class Task {
    fn init(priority) { this.priority = priority; this.mailbox = Mailbox(); this.runs = 0; this.lower = nil }
    fn is_ready() { !this.mailbox.is_empty() }
    fn send(task, packet) { packet.hops += 1; task.mailbox.put(packet) }
    fn step() { this.runs += 1; this.handle(this.mailbox.take()) }
}

class Source extends Task {
    fn init(priority, target, count) { super.init(priority); this.target = target; this.left = count; this.state = 7 }
    fn is_ready() { this.left > 0 }
    fn step() {
        this.runs += 1;
        this.left -= 1;
        this.state = (this.state * 1103 + 12345) % 65536;
        let kind = if this.state % 3 == 0 { "control" } else { "data" };
        this.send(this.target, Packet(kind, this.state));
    }
}

class Router extends Task {
    fn init(priority, workers, sink) { super.init(priority); this.workers = workers; this.sink = sink; this.turn = 0 }
    fn handle(packet) {
        if packet.kind == "control" { return this.send(this.sink, packet) }
        this.turn = (this.turn + 1) % this.workers.len();
        this.send(this.workers[this.turn], packet);
    }
}

class Worker extends Task {
    fn init(priority, sink) { super.init(priority); this.sink = sink }
    fn handle(packet) {
        packet.payload = packet.payload / 2 + this.priority;
        if packet.payload % 2 == 0 && packet.hops < 5 { this.send(this, packet) } else { this.send(this.sink, packet) }
    }
}

class Sink extends Task {
    fn init(priority) { super.init(priority); this.total = 0; this.hops = 0 }
    fn handle(packet) { this.total += packet.payload; this.hops += packet.hops }
}

class Scheduler {
    fn init(tasks) {
        this.first = nil;
        for task in tasks.sort_by(|task| task.priority) {
            task.lower = this.first;
            this.first = task;
        }
    }
    fn next_task() {
        let task = this.first;
        while task != nil && !task.is_ready() { task = task.lower }
        task
    }
    fn run() {
        let steps = 0;
        loop {
            let task = this.next_task();
            if task == nil { return steps }
            task.step();
            steps += 1;
        }
    }
}

let sink = Sink(9);
let workers = (4..=7).map(|priority| Worker(priority, sink));
let router = Router(2, workers, sink);
let steps = Scheduler(workers + [sink, router, Source(1, router, 120000)]).run();
puts `${steps} ${sink.total} ${sink.hops} ${workers.map(|worker| worker.runs)}`;
