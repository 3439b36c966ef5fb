let length = 0;
for round in 0..4000 {
    let text = "";
    for n in 0..500 {
        if n % 15 == 0 {
            text += "FizzBuzz";
        } else if n % 3 == 0 {
            text += "Fizz".to_upper();
        } else {
            text += `${n}:${round}`;
        }
        text += " ";
    }
    length += text.split(" ").filter(|word| word != "").join(",").len();
}
puts length;
