// This program turns weekly timesheets into payslips with overtime, night pay and tax, and totals them by department.

const DEPARTMENTS = ["bakery", "cleaning", "delivery", "kitchen", "office"];
const BRACKETS = [
    #{ from: 0, to: 25000, percent: 0 },
    #{ from: 25000, to: 70000, percent: 20 },
    #{ from: 70000, to: 120000, percent: 32 },
    #{ from: 120000, to: 9999999, percent: 45 },
];
const WEEKS = 260;

let seed = 4242;
let roll = |sides| {
    seed = (seed * 214013 + 2531011) % 2147483648;
    seed / 65536 % sides
};

// The night lasts from ten in the evening until six in the morning.
fn night_minutes(shift) {
    let early = max(min(shift.end, 360) - shift.start, 0);
    let late = max(min(shift.end, 1800) - max(shift.start, 1320), 0);
    early + late
}

fn paid_minutes(shift) {
    let minutes = shift.end - shift.start;
    if minutes > 360 { minutes - 30 } else { minutes }
}

fn tax_on(amount) {
    let reached = BRACKETS.filter(|bracket| amount > bracket.from);
    reached.sum(|bracket| (min(amount, bracket.to) - bracket.from) * bracket.percent / 100)
}

fn payslip(worker, shifts) {
    let minutes = shifts.sum(|shift| paid_minutes(shift));
    let overtime = max(minutes - 2400, 0);
    let night = shifts.sum(|shift| night_minutes(shift));
    let weekend = shifts.filter(|shift| shift.day >= 5).sum(|shift| paid_minutes(shift));
    let gross = (minutes + overtime / 2 + night / 4 + weekend / 5) * worker.rate / 60;
    let pension = if worker.has_pension { gross * 5 / 100 } else { 0 };
    let tax = tax_on(gross - pension);
    #{ overtime: overtime, gross: gross, tax: tax, net: gross - pension - tax }
}

let workers = (1..=200).map(|id| #{
    id: id,
    department: DEPARTMENTS[roll(5)],
    rate: 1300 + roll(1500),
    has_pension: roll(3) > 0,
    totals: #{ overtime: 0, gross: 0, tax: 0, net: 0 },
});

for week in 1..=WEEKS {
    for i in 0..workers.len() {
        let shifts = [];
        for day in 0..7 {
            if roll(7) < 2 { continue; }
            let start = roll(88) * 15;
            shifts.push(#{ day: day, start: start, end: start + 240 + roll(28) * 15 });
        }
        let slip = payslip(workers[i], shifts);
        for field in slip.keys() { workers[i].totals[field] += slip[field]; }
        if week % 52 == 0 { workers[i].rate += workers[i].rate * (1 + roll(4)) / 100; }
    }
}

for (department, staff) in workers.group_by(|worker| worker.department).sort_by(|name, staff| name) {
    let gross = staff.sum(|worker| worker.totals.gross);
    let tax = staff.sum(|worker| worker.totals.tax);
    printf("%-9s %3d staff, gross %11d, tax %10d\n", department, staff.len(), gross, tax);
}
let busiest = workers.max_by(|worker| worker.totals.overtime);
puts `worker ${busiest.id} did ${busiest.totals.overtime / 60} hours of overtime and took home ${busiest.totals.net}`;
