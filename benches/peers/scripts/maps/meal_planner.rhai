// This program picks each day's dinner by what is in the pantry, buys what is missing and throws out what has gone off.

const FOODS = #{
    beans: #{ pack: 400, price: 90, keeps: 60 }, carrots: #{ pack: 1000, price: 110, keeps: 14 },
    cheese: #{ pack: 300, price: 320, keeps: 12 }, chicken: #{ pack: 600, price: 540, keeps: 3 },
    cream: #{ pack: 250, price: 130, keeps: 5 }, fish: #{ pack: 400, price: 620, keeps: 2 },
    leeks: #{ pack: 500, price: 150, keeps: 7 }, noodles: #{ pack: 500, price: 120, keeps: 90 },
    onions: #{ pack: 1000, price: 130, keeps: 21 }, rice: #{ pack: 1000, price: 210, keeps: 90 },
    spinach: #{ pack: 300, price: 180, keeps: 3 }, tomatoes: #{ pack: 500, price: 190, keeps: 6 },
};
const DAYS = 7000;

fn roll(sides) {
    this.state = (this.state * 69069 + 1) % 4294967296;
    this.state / 4096 % sides
}

fn packs_needed(pantry, item, guests) {
    let missing = item.grams * guests - pantry[item.food].sum(|lot| lot.grams);
    let pack = FOODS[item.food].pack;
    if missing > 0 { (missing + pack - 1) / pack } else { 0 }
}

fn shopping_cost(pantry, recipe, guests) {
    recipe.items.sum(|item| packs_needed(pantry, item, guests) * FOODS[item.food].price)
}

// The oldest lot of a food is used first.
fn use_up(food, grams) {
    while grams > 0 {
        let taken = min(grams, this[food][0].grams);
        this[food][0].grams -= taken;
        grams -= taken;
        if this[food][0].grams == 0 { this[food].shift(); }
    }
}

let dice = #{ state: 99 };
let foods = FOODS.keys();
let recipes = (0..24).map(|id| {
    let chosen = (0..5).map(|_| foods[dice.roll(foods.len())]).uniq();
    #{ id: id, items: chosen.map(|food| #{ food: food, grams: 40 + dice.roll(12) * 10 }), last_day: -100, cooked: 0 }
});
let pantry = #{};
for food in foods { pantry[food] = []; }
let wasted = Hash(0);
let spent = 0;

for day in 0..DAYS {
    for food in foods {
        wasted[food] += pantry[food].filter(|lot| lot.expires < day).sum(|lot| lot.grams);
        pantry[food].retain(|lot| lot.expires >= day);
    }
    let guests = 2 + dice.roll(4);
    let recipe = recipes.filter(|r| day - r.last_day > 9).min_by(|r| shopping_cost(pantry, r, guests) - (day - r.last_day) * 10);
    for item in recipe.items {
        let food = FOODS[item.food];
        let packs = packs_needed(pantry, item, guests);
        if packs > 0 { pantry[item.food].push(#{ grams: packs * food.pack, expires: day + food.keeps }); }
        spent += packs * food.price;
        pantry.use_up(item.food, item.grams * guests);
    }
    recipes[recipe.id].last_day = day;
    recipes[recipe.id].cooked += 1;
}

puts `spent ${spent} cents in ${DAYS} days and wasted ${wasted.values().sum() / 1000} kg`;
let worst = wasted.sort_by(|food, grams| [-grams, food]).first(3);
puts `most wasted: ${worst.map(|[food, grams]| `${food} ${grams} g`).join(", ")}`;
for recipe in recipes.sort_by(|r| [-r.cooked, r.id]).first(3) {
    puts `cooked ${recipe.cooked} times: ${recipe.items.map(|item| item.food).join(", ")}`;
}
