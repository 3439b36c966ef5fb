// Fills orders from a Hash of stock records, and sums up by customer and by kind.

const KINDS = ["tools", "paint", "timber", "garden", "lamps"];

fn stock_of(size) {
    let stock = Hash();
    for n in 0..size {
        stock[`item-${n}`] = #{ kind: KINDS[n % 5], price: 100 + n * 37 % 900, held: 40, sold: 0, refills: 0 };
    }
    stock
}

fn order_of(number, size) {
    let state = number * 7919 + 1;
    let lines = [];
    for line in 0..1 + number % 5 {
        state = state * 48271 % 2147483647;
        lines.push(#{ item: `item-${state % size}`, count: 1 + state % 7 });
    }
    #{ customer: `customer-${state % 211}`, lines: lines, is_urgent: number % 9 == 0 }
}

fn price_of(order, stock) {
    let price = if order.is_urgent { 500 } else { 0 };
    for line in order.lines {
        let amount = stock[line.item].price * line.count;
        price += if line.count >= 5 { amount * 9 / 10 } else { amount };
    }
    price
}

fn fill(order, stock) {
    for line in order.lines {
        if stock[line.item].held < line.count {
            stock[line.item].held += 40;
            stock[line.item].refills += 1;
        }
        stock[line.item].held -= line.count;
        stock[line.item].sold += line.count;
    }
}

fn report(stock, accounts) {
    let takings = Hash(0);
    for (name, item) in stock { takings[item.kind] += item.sold * item.price }
    for kind in KINDS { puts `${kind}: ${takings[kind]}` }
    let best = accounts.sort_by(|name, account| [-account.spent, name]).first(3);
    for (name, account) in best {
        puts `${name}: ${account.orders} orders, ${account.spent} in all, ${account.log.len()} marks`;
    }
    puts stock.sum(|name, item| item.refills);
}

let stock = stock_of(2000);
let accounts = Hash(#{ orders: 0, spent: 0, log: "" });
for number in 0..100000 {
    let order = order_of(number, 2000);
    let name = order.customer;
    accounts[name].spent += price_of(order, stock);
    accounts[name].orders += 1;
    accounts[name].log += if order.is_urgent { "!" } else { "." };
    fill(order, stock);
}
report(stock, accounts);
