// Balls fall in a box, and bounce off its walls and off each other.

class Vector {
    fn init(x, y) { this.x = x; this.y = y }
    fn plus(other) { Vector(this.x + other.x, this.y + other.y) }
    fn minus(other) { Vector(this.x - other.x, this.y - other.y) }
    fn times(factor) { Vector(this.x * factor, this.y * factor) }
    fn dot(other) { this.x * other.x + this.y * other.y }
}

class Generator {
    fn init(seed) { this.state = seed }
    fn next() { this.state = this.state * 48271 % 2147483647; this.state / 2147483647.0 }
    fn between(low, high) { low + (high - low) * this.next() }
}

class Ball {
    fn init(place, velocity, radius) {
        this.place = place;
        this.velocity = velocity;
        this.radius = radius;
        this.mass = radius * radius;
    }
    fn advance(gravity, time) {
        this.velocity = this.velocity.plus(gravity.times(time));
        this.place = this.place.plus(this.velocity.times(time));
    }
    fn stay_within(size) {
        let [place, velocity] = [this.place, this.velocity];
        let bounces = 0;
        if (place.x < this.radius && velocity.x < 0.0) || (place.x > size - this.radius && velocity.x > 0.0) {
            velocity.x = -velocity.x;
            bounces += 1;
        }
        if (place.y < this.radius && velocity.y < 0.0) || (place.y > size - this.radius && velocity.y > 0.0) {
            velocity.y = -velocity.y;
            bounces += 1;
        }
        bounces
    }
    fn touches(other) {
        let gap = other.place.minus(this.place);
        let reach = this.radius + other.radius;
        gap.dot(gap) < reach * reach
    }
    fn collide(other) {
        let gap = other.place.minus(this.place);
        let normal = gap.times(1.0 / sqrt(gap.dot(gap)));
        let closing = this.velocity.minus(other.velocity).dot(normal);
        if closing <= 0.0 { return false }
        let impulse = 2.0 * closing / (this.mass + other.mass);
        this.velocity = this.velocity.minus(normal.times(impulse * other.mass));
        other.velocity = other.velocity.plus(normal.times(impulse * this.mass));
        true
    }
    fn energy() { 0.5 * this.mass * this.velocity.dot(this.velocity) }
}

class World {
    fn init(size, count) {
        let random = Generator(42);
        let vector = |low, high| Vector(random.between(low, high), random.between(low, high));
        this.size = size;
        this.gravity = Vector(0.0, -2.0);
        this.balls = (0..count).map(|_| Ball(vector(5.0, size - 5.0), vector(-9.0, 9.0), random.between(1.0, 3.0)));
        this.bounces = 0;
        this.collisions = 0;
    }
    fn step(time) {
        for ball in this.balls {
            ball.advance(this.gravity, time);
            this.bounces += ball.stay_within(this.size);
        }
        for i in 0..this.balls.len() {
            let ball = this.balls[i];
            for j in 0..i {
                let other = this.balls[j];
                if ball.touches(other) && ball.collide(other) { this.collisions += 1 }
            }
        }
    }
    fn energy() { this.balls.reduce(|sum, ball| sum + ball.energy(), 0.0) }
}

let world = World(100.0, 40);
for tick in 0..1500 { world.step(0.02) }
puts `${world.bounces} ${world.collisions} ${world.energy().to_int()}`;
