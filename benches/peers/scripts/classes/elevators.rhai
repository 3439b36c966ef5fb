// Elevators carry riders between the floors of a building. The nearest one that suits answers each call.

class Rider {
    fn init(from, to, time) { this.from = from; this.to = to; this.time = time }
    fn direction() { if this.to > this.from { 1 } else { -1 } }
}

class Elevator {
    fn init(floors) {
        this.floor = 0;
        this.direction = 0;
        this.riders = [];
        this.waiting = (0..floors).map(|_| []);
        this.stops = Hash(0);
    }
    fn cost_of(rider) {
        let distance = abs(rider.from - this.floor);
        let is_on_the_way = this.direction == rider.direction() && (rider.from - this.floor) * this.direction >= 0;
        distance + this.stops.len() + if this.direction == 0 || is_on_the_way { 0 } else { 10 }
    }
    fn accept(rider) { this.waiting[rider.from].push(rider); this.stops[rider.from] += 1 }
    fn step(time, log) {
        if this.floor in this.stops { return this.open_doors(time, log) }
        if this.stops.is_empty() { this.direction = 0; return }
        let floor = this.floor;
        let direction = this.direction;
        if !this.stops.keys().any(|stop| (stop - floor) * direction > 0) {
            this.direction = if this.stops.keys().first() > floor { 1 } else { -1 };
        }
        this.floor += this.direction;
    }
    private fn open_doors(time, log) {
        this.stops.delete(this.floor);
        let staying = [];
        for rider in this.riders {
            if rider.to == this.floor { log.add(time - rider.time) } else { staying.push(rider) }
        }
        for rider in this.waiting[this.floor] { staying.push(rider); this.stops[rider.to] += 1 }
        this.waiting[this.floor] = [];
        this.riders = staying;
    }
}

class Log {
    fn init() { this.trips = 0; this.total = 0; this.longest = 0 }
    fn add(time) { this.trips += 1; this.total += time; this.longest = max(this.longest, time) }
}

let elevators = (0..4).map(|_| Elevator(20));
let log = Log();
let state = 1;
for time in 0..250000 {
    state = state * 48271 % 2147483647;
    let [from, to] = [state % 20, state / 20 % 20];
    if state % 3 == 0 && from != to {
        let rider = Rider(from, to, time);
        elevators.min_by(|elevator| elevator.cost_of(rider)).accept(rider);
    }
    for elevator in elevators { elevator.step(time, log) }
}
puts `${log.trips} ${log.total} ${log.longest}`;
