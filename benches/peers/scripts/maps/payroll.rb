# This program turns weekly timesheets into payslips with overtime, night pay and tax, and totals them by department.

DEPARTMENTS = %w[bakery cleaning delivery kitchen office].freeze
BRACKETS = [
  { from: 0, to: 25000, percent: 0 },
  { from: 25000, to: 70000, percent: 20 },
  { from: 70000, to: 120000, percent: 32 },
  { from: 120000, to: 9999999, percent: 45 }
].freeze
WEEKS = 260

seed = 4242
roll = lambda do |sides|
  seed = (seed * 214013 + 2531011) % 2147483648
  seed / 65536 % sides
end

# The night lasts from ten in the evening until six in the morning.
def night_minutes(shift)
  early = [[shift[:end], 360].min - shift[:start], 0].max
  late = [[shift[:end], 1800].min - [shift[:start], 1320].max, 0].max
  early + late
end

def paid_minutes(shift)
  minutes = shift[:end] - shift[:start]
  minutes > 360 ? minutes - 30 : minutes
end

def tax_on(amount)
  reached = BRACKETS.select { |bracket| amount > bracket[:from] }
  reached.sum { |bracket| ([amount, bracket[:to]].min - bracket[:from]) * bracket[:percent] / 100 }
end

def payslip(worker, shifts)
  minutes = shifts.sum { |shift| paid_minutes(shift) }
  overtime = [minutes - 2400, 0].max
  night = shifts.sum { |shift| night_minutes(shift) }
  weekend = shifts.select { |shift| shift[:day] >= 5 }.sum { |shift| paid_minutes(shift) }
  gross = (minutes + overtime / 2 + night / 4 + weekend / 5) * worker[:rate] / 60
  pension = worker[:has_pension] ? gross * 5 / 100 : 0
  tax = tax_on(gross - pension)
  { overtime: overtime, gross: gross, tax: tax, net: gross - pension - tax }
end

workers = (1..200).map do |id|
  {
    id: id,
    department: DEPARTMENTS[roll.call(5)],
    rate: 1300 + roll.call(1500),
    has_pension: roll.call(3) > 0,
    totals: { overtime: 0, gross: 0, tax: 0, net: 0 }
  }
end

(1..WEEKS).each do |week|
  workers.each do |worker|
    shifts = []
    7.times do |day|
      next if roll.call(7) < 2
      start = roll.call(88) * 15
      shifts << { day: day, start: start, end: start + 240 + roll.call(28) * 15 }
    end
    slip = payslip(worker, shifts)
    slip.each { |field, amount| worker[:totals][field] += amount }
    worker[:rate] += worker[:rate] * (1 + roll.call(4)) / 100 if week % 52 == 0
  end
end

workers.group_by { |worker| worker[:department] }.sort_by { |name, _staff| name }.each do |department, staff|
  gross = staff.sum { |worker| worker[:totals][:gross] }
  tax = staff.sum { |worker| worker[:totals][:tax] }
  printf("%-9s %3d staff, gross %11d, tax %10d\n", department, staff.size, gross, tax)
end
busiest = workers.max_by { |worker| worker[:totals][:overtime] }
puts "worker #{busiest[:id]} did #{busiest[:totals][:overtime] / 60} hours of overtime and took home #{busiest[:totals][:net]}"
