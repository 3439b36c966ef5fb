// This program runs a parking garage minute by minute and reports what each kind of vehicle paid.

class Dice {
    fn init(seed) { this.state = seed }
    fn roll(sides) {
        this.state = (this.state * 1103515245 + 12345) % 2147483648;
        this.state / 256 % sides
    }
}

class Car {
    fn init(plate, arrived) { this.plate = plate; this.arrived = arrived }
    fn kind() { "car" }
    fn width() { 2 }
    fn hourly_rate() { 250 }

    // The first quarter of an hour is free, and every started hour counts in full.
    fn fee(now) {
        let minutes = now - this.arrived;
        if minutes <= 15 { return 0; }
        min((minutes + 59) / 60, 6) * this.hourly_rate()
    }
}

class Scooter extends Car {
    fn kind() { "scooter" }
    fn width() { 1 }
    fn hourly_rate() { 100 }
}

class Van extends Car {
    fn kind() { "van" }
    fn width() { 3 }
    fn fee(now) { super.fee(now) + 400 }
}

class Spot {
    fn init(level, width) { this.level = level; this.width = width; this.vehicle = nil; this.uses = 0 }
    fn fits(vehicle) { this.vehicle == nil && vehicle.width() <= this.width }
}

class Garage {
    fn init(levels) {
        this.spots = (1..=levels).flat_map(|level| [1, 1, 2, 2, 2, 2, 2, 2, 2, 3].map(|width| Spot(level, width)));
        this.tickets = Hash();
        this.takings = Hash(0);
        this.refused = Hash(0);
    }

    fn admit(vehicle) {
        let spot = this.spots.find(|spot| spot.fits(vehicle));
        if spot == nil {
            this.refused[vehicle.kind()] += 1;
            return false;
        }
        spot.vehicle = vehicle;
        spot.uses += 1;
        this.tickets[vehicle.plate] = spot;
        true
    }

    fn release(plate, now) {
        let spot = this.tickets.delete(plate);
        this.takings[spot.vehicle.kind()] += spot.vehicle.fee(now);
        spot.vehicle = nil;
    }
}

const DAYS = 170;
let dice = Dice(2024);
let garage = Garage(6);
let departures = Hash([]);
let peak = 0;

for now in 0..DAYS * 1440 {
    for plate in departures.delete(now) ?? [] { garage.release(plate, now); }
    let hour = now / 60 % 24;
    let chance = if hour in 7..19 { 40 } else { 8 };
    if dice.roll(100) >= chance { continue; }
    let plate = `P-${now}`;
    let vehicle = switch dice.roll(10) {
        0 => Van(plate, now),
        1 | 2 => Scooter(plate, now),
        _ => Car(plate, now),
    };
    if garage.admit(vehicle) { departures[now + 5 + dice.roll(300)].push(plate); }
    peak = max(peak, garage.tickets.len());
}

for kind in garage.takings.keys().sorted() {
    puts `${kind}: paid ${garage.takings[kind]} cents, refused ${garage.refused[kind]}`;
}
let uses = garage.spots.group_by(|spot| spot.level).map(|level, spots| `${level}=${spots.sum(|spot| spot.uses)}`);
puts `uses by level: ${uses.join(" ")}`;
puts `peak ${peak}, still parked ${garage.tickets.len()}`;
