// Searches a road map breadth first, and by Dijkstra's method with a binary heap of its own.

class Town {
    fn init(number) { this.number = number; this.roads = []; this.distance = nil; this.previous = nil }
    fn connect(other, length) { this.roads.push(Road(other, length)); other.roads.push(Road(this, length)) }
    fn reset() { this.distance = nil; this.previous = nil }
}

class Road {
    fn init(to, length) { this.to = to; this.length = length }
}

class Visit {
    fn init(town, distance) { this.town = town; this.distance = distance }
}

class Frontier {
    fn init() { this.visits = [] }
    fn is_empty() { this.visits.is_empty() }
    fn add(visit) {
        let at = this.visits.len();
        this.visits.push(visit);
        while at > 0 && this.visits[(at - 1) / 2].distance > visit.distance {
            this.visits[at] = this.visits[(at - 1) / 2];
            at = (at - 1) / 2;
        }
        this.visits[at] = visit;
    }
    fn take() {
        let first = this.visits[0];
        let last = this.visits.pop();
        let size = this.visits.len();
        if size == 0 { return first }
        let at = 0;
        while 2 * at + 1 < size {
            let child = 2 * at + 1;
            if child + 1 < size && this.visits[child + 1].distance < this.visits[child].distance { child += 1 }
            if this.visits[child].distance >= last.distance { break }
            this.visits[at] = this.visits[child];
            at = child;
        }
        this.visits[at] = last;
        first
    }
}

class Country {
    fn init(side) {
        this.towns = (0..side * side).map(|number| Town(number));
        for town in this.towns {
            let n = town.number;
            if n % side > 0 && n % 11 != 0 { town.connect(this.towns[n - 1], 1 + n * 7 % 13) }
            if n >= side { town.connect(this.towns[n - side], 1 + n * 5 % 17) }
        }
    }
    fn fewest_roads(start) {
        for town in this.towns { town.reset() }
        start.distance = 0;
        let queue = List([start]);
        while !queue.is_empty() {
            let town = queue.shift();
            for road in town.roads {
                if road.to.distance != nil { continue }
                road.to.distance = town.distance + 1;
                queue.push(road.to);
            }
        }
        this.towns.sum(|town| town.distance)
    }
    fn shortest_route(start, goal) {
        for town in this.towns { town.reset() }
        start.distance = 0;
        let frontier = Frontier();
        frontier.add(Visit(start, 0));
        while !frontier.is_empty() {
            let visit = frontier.take();
            if visit.distance > visit.town.distance { continue }
            for road in visit.town.roads {
                let distance = visit.distance + road.length;
                if road.to.distance == nil || distance < road.to.distance {
                    road.to.distance = distance;
                    road.to.previous = visit.town;
                    frontier.add(Visit(road.to, distance));
                }
            }
        }
        let stops = 0;
        let town = goal;
        while town.previous != nil { town = town.previous; stops += 1 }
        [goal.distance, stops]
    }
}

let country = Country(70);
for trip in 0..30 {
    let [start, goal] = [country.towns[trip * 131], country.towns[-1 - trip * 17]];
    puts `${country.fewest_roads(start)} ${country.shortest_route(start, goal)}`;
}
