// Plays seasons of a league whose teams are maps in an array, and ranks them after each.

fn goals(attack, defence, luck) { (luck % 7 + attack) / (defence + 2) }

fn record(scored, conceded) {
    this.scored += scored;
    this.conceded += conceded;
    this.points += if scored > conceded { 3 } else if scored == conceded { 1 } else { 0 };
}

let teams = (0..20).map(|n| #{ name: `team ${n}`, attack: 3 + n * 7 % 9, defence: 1 + n % 4, scored: 0, conceded: 0, points: 0 });
let titles = Hash(0);
let luck = 1;
for season in 0..800 {
    for home in 0..teams.len() {
        for away in 0..teams.len() {
            if home == away { continue }
            luck = luck * 48271 % 2147483647;
            let ours = goals(teams[home].attack + 1, teams[away].defence, luck);
            let theirs = goals(teams[away].attack, teams[home].defence, luck / 7);
            teams[home].record(ours, theirs);
            teams[away].record(theirs, ours);
        }
    }
    titles[teams.max_by(|team| [team.points, team.scored - team.conceded, team.name]).name] += 1;
    for i in 0..teams.len() { teams[i].points = 0 }
}
for (name, count) in titles { puts `${name}: ${count}` }
