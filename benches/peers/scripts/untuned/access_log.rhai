// This program makes up the log of a web shop, parses its lines, and sums up the routes, errors and visits.
const LINES = 40000;
const SECTIONS = ["items", "items", "items", "orders", "reviews", "search"];
const STATUSES = [200, 200, 200, 200, 200, 200, 302, 304, 404, 500];
const LINE = Regex(`^(\d+):(\d+):(\d+) (\S+) "(\w+) (\S+)" (\d+) (\d+)ms$`);

fn below(limit) {
    this.seed = (this.seed * 1103515245 + 12345) % 2147483648;
    this.seed / 256 % limit
}

fn pick(items) { items[this.below(items.len())] }

fn make_line(time) {
    let clock = format("%02d:%02d:%02d", time / 3600, time / 60 % 60, time % 60);
    if this.below(50) == 0 { return `${clock} connection reset` }
    let verb = if this.below(5) == 0 { "POST" } else { "GET" };
    let path = `/${this.pick(SECTIONS)}/${this.below(900)}`;
    if this.below(4) == 0 { path += `?page=${this.below(9)}` }
    `${clock} guest${this.below(400)} "${verb} ${path}" ${this.pick(STATUSES)} ${5 + this.below(700)}ms`
}

fn parse(line) {
    let fields = line.captures(LINE);
    if fields == nil { return nil }
    let [hours, minutes, seconds, visitor, verb, path, status, duration] = fields;
    #{
        time: hours.to_i() * 3600 + minutes.to_i() * 60 + seconds.to_i(),
        visitor: visitor,
        route: verb + " " + path.split("?")[0].gsub(Regex(`\d+`), ":id"),
        status: status.to_i(),
        duration: duration.to_i(),
    }
}

fn kind(status) {
    switch status {
        200..=299 => "served",
        300..=399 => "redirected",
        400..=499 => "missing",
        _ => "failed",
    }
}

fn visits(requests) {
    1 + requests.each_cons(2).count(|a, b| b.time - a.time > 1800)
}

let dice = #{ seed: 404 };
let lines = (0..LINES).map(|n| dice.make_line(n * 86400 / LINES));
let requests = lines.map(|line| parse(line)).filter(|request| request != nil);
puts `${requests.len()} requests, ${lines.len() - requests.len()} broken lines`;
puts requests.map(|request| kind(request.status)).tally().sorted().map(|name, count| `${name} ${count}`).join(", ");

let routes = requests.group_by(|request| request.route);
for (route, group) in routes.sort_by(|route, group| [-group.len(), route]).first(4) {
    let durations = group.map(|request| request.duration).sorted();
    printf("%-18s %6d requests, 95%% within %d ms\n", route, group.len(), durations[durations.len() * 95 / 100]);
}

let failures = Hash(0);
for request in requests {
    if request.status >= 500 { failures[request.time / 3600] += 1 }
}
let [hour, count] = failures.max_by(|hour, count| count);
puts `Hour ${hour} had the most failures, ${count}.`;
let visitors = requests.group_by(|request| request.visitor);
puts `${visitors.len()} visitors made ${visitors.values().sum(|group| visits(group))} visits.`;
