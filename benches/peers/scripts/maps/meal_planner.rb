# This program picks each day's dinner by what is in the pantry, buys what is missing and throws out what has gone off.

FOODS = {
  beans: { pack: 400, price: 90, keeps: 60 }, carrots: { pack: 1000, price: 110, keeps: 14 },
  cheese: { pack: 300, price: 320, keeps: 12 }, chicken: { pack: 600, price: 540, keeps: 3 },
  cream: { pack: 250, price: 130, keeps: 5 }, fish: { pack: 400, price: 620, keeps: 2 },
  leeks: { pack: 500, price: 150, keeps: 7 }, noodles: { pack: 500, price: 120, keeps: 90 },
  onions: { pack: 1000, price: 130, keeps: 21 }, rice: { pack: 1000, price: 210, keeps: 90 },
  spinach: { pack: 300, price: 180, keeps: 3 }, tomatoes: { pack: 500, price: 190, keeps: 6 }
}.freeze
DAYS = 7000

def roll(dice, sides)
  dice[:state] = (dice[:state] * 69069 + 1) % 4294967296
  dice[:state] / 4096 % sides
end

def packs_needed(pantry, item, guests)
  missing = item[:grams] * guests - pantry[item[:food]].sum { |lot| lot[:grams] }
  pack = FOODS[item[:food]][:pack]
  missing > 0 ? (missing + pack - 1) / pack : 0
end

def shopping_cost(pantry, recipe, guests)
  recipe[:items].sum { |item| packs_needed(pantry, item, guests) * FOODS[item[:food]][:price] }
end

# The oldest lot of a food is used first.
def use_up(pantry, food, grams)
  lots = pantry[food]
  while grams > 0
    taken = [grams, lots.first[:grams]].min
    lots.first[:grams] -= taken
    grams -= taken
    lots.shift if lots.first[:grams] == 0
  end
end

dice = { state: 99 }
foods = FOODS.keys
recipes = Array.new(24) do |id|
  chosen = Array.new(5) { foods[roll(dice, foods.size)] }.uniq
  { id: id, items: chosen.map { |food| { food: food, grams: 40 + roll(dice, 12) * 10 } }, last_day: -100, cooked: 0 }
end
pantry = foods.to_h { |food| [food, []] }
wasted = Hash.new(0)
spent = 0

DAYS.times do |day|
  pantry.each do |food, lots|
    wasted[food] += lots.select { |lot| lot[:expires] < day }.sum { |lot| lot[:grams] }
    lots.select! { |lot| lot[:expires] >= day }
  end
  guests = 2 + roll(dice, 4)
  recipe = recipes.select { |r| day - r[:last_day] > 9 }
                  .min_by { |r| shopping_cost(pantry, r, guests) - (day - r[:last_day]) * 10 }
  recipe[:items].each do |item|
    food = FOODS[item[:food]]
    packs = packs_needed(pantry, item, guests)
    pantry[item[:food]] << { grams: packs * food[:pack], expires: day + food[:keeps] } if packs > 0
    spent += packs * food[:price]
    use_up(pantry, item[:food], item[:grams] * guests)
  end
  recipe[:last_day] = day
  recipe[:cooked] += 1
end

puts "spent #{spent} cents in #{DAYS} days and wasted #{wasted.values.sum / 1000} kg"
worst = wasted.sort_by { |food, grams| [-grams, food] }.first(3)
puts "most wasted: #{worst.map { |food, grams| "#{food} #{grams} g" }.join(", ")}"
recipes.sort_by { |r| [-r[:cooked], r[:id]] }.first(3).each do |recipe|
  puts "cooked #{recipe[:cooked]} times: #{recipe[:items].map { |item| item[:food] }.join(", ")}"
end
