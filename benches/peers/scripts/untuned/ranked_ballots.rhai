// This program counts ranked ballots on what each district should build, dropping the weakest project in every round.

const PROJECTS = [
    #{ name: "pool", cost: 80, green: 20 },
    #{ name: "park", cost: 35, green: 85 },
    #{ name: "theatre", cost: 65, green: 45 },
    #{ name: "market", cost: 25, green: 30 },
    #{ name: "tram", cost: 85, green: 75 },
    #{ name: "playground", cost: 15, green: 60 },
];
const DISTRICTS = 60;

fn roll(sides) {
    this.state = this.state * 16807 % 2147483647;
    this.state % sides
}

// A voter ranks the projects that are nearest to their own taste, and some spoil the ballot with a repeat.
fn cast_ballot(district) {
    let cost = district.cost + this.roll(61) - 30;
    let green = district.green + this.roll(61) - 30;
    let ranked = PROJECTS.sort_by(|project| [abs(project.cost - cost) + abs(project.green - green), project.name]);
    let choices = ranked.first(1 + this.roll(5)).map(|project| project.name);
    if this.roll(50) == 0 { choices.push(choices[0]); }
    #{ choices: choices, postal: this.roll(4) == 0 }
}

fn is_valid(ballot) {
    ballot.choices.uniq().len() == ballot.choices.len()
}

fn runoff(ballots) {
    let running = PROJECTS.map(|project| project.name);
    let rounds = [];
    loop {
        let votes = Hash(0);
        let exhausted = 0;
        for ballot in ballots {
            let choice = ballot.choices.find(|name| name in running);
            if choice == nil { exhausted += 1; } else { votes[choice] += 1; }
        }
        let leader = running.max_by(|name| votes[name]);
        rounds.push(#{ leader: leader, votes: votes[leader], exhausted: exhausted });
        if votes[leader] * 2 > ballots.len() - exhausted { return rounds; }
        let weakest = running.min_by(|name| votes[name]);
        running.retain(|name| name != weakest);
    }
}

let dice = #{ state: 31337 };
let results = [];
for number in 1..=DISTRICTS {
    let district = #{ cost: 35 + dice.roll(31), green: 35 + dice.roll(31), voters: 400 + dice.roll(400) };
    let ballots = (0..district.voters).map(|_| dice.cast_ballot(district));
    let valid = ballots.filter(|ballot| is_valid(ballot));
    results.push(#{
        number: number,
        spoiled: ballots.len() - valid.len(),
        postal: valid.count(|ballot| ballot.postal),
        rounds: runoff(valid),
    });
}

let wins = results.map(|result| result.rounds.last().leader).tally();
puts wins.sort_by(|name, count| [-count, name]).map(|[name, count]| `${name} ${count}`).join(", ");
puts `spoiled ${results.sum(|result| result.spoiled)}, postal ${results.sum(|result| result.postal)}`;
let upsets = results.count(|result| result.rounds.first().leader != result.rounds.last().leader);
puts `rounds ${results.sum(|result| result.rounds.len())}, upsets ${upsets}`;
let worst = results.max_by(|result| result.rounds.last().exhausted);
puts `district ${worst.number} had the most exhausted ballots: ${worst.rounds.map(|round| round.exhausted).join(" ")}`;
