# This program makes up the log of a web shop, parses its lines, and sums up the routes, errors and visits.
LINES = 40_000
SECTIONS = %w[items items items orders reviews search].freeze
STATUSES = [200, 200, 200, 200, 200, 200, 302, 304, 404, 500].freeze
LINE = /^(\d+):(\d+):(\d+) (\S+) "(\w+) (\S+)" (\d+) (\d+)ms$/

def below(dice, limit)
  dice[:seed] = (dice[:seed] * 1_103_515_245 + 12_345) % 2_147_483_648
  dice[:seed] / 256 % limit
end

def pick(dice, items) = items[below(dice, items.size)]

def make_line(dice, time)
  clock = format("%02d:%02d:%02d", time / 3600, time / 60 % 60, time % 60)
  return "#{clock} connection reset" if below(dice, 50) == 0
  verb = below(dice, 5) == 0 ? "POST" : "GET"
  path = "/#{pick(dice, SECTIONS)}/#{below(dice, 900)}"
  path += "?page=#{below(dice, 9)}" if below(dice, 4) == 0
  %(#{clock} guest#{below(dice, 400)} "#{verb} #{path}" #{pick(dice, STATUSES)} #{5 + below(dice, 700)}ms)
end

def parse(line)
  match = LINE.match(line)
  return unless match
  hours, minutes, seconds, visitor, verb, path, status, duration = match.captures
  {
    time: hours.to_i * 3600 + minutes.to_i * 60 + seconds.to_i,
    visitor:,
    route: "#{verb} #{path.split("?").first.gsub(/\d+/, ":id")}",
    status: status.to_i,
    duration: duration.to_i
  }
end

def kind(status)
  case status
  when 200..299 then "served"
  when 300..399 then "redirected"
  when 400..499 then "missing"
  else "failed"
  end
end

def visits(requests)
  1 + requests.each_cons(2).count { |a, b| b[:time] - a[:time] > 1800 }
end

dice = { seed: 404 }
lines = Array.new(LINES) { |n| make_line(dice, n * 86_400 / LINES) }
requests = lines.filter_map { |line| parse(line) }
puts "#{requests.size} requests, #{lines.size - requests.size} broken lines"
puts requests.map { |request| kind(request[:status]) }.tally.sort.map { |name, count| "#{name} #{count}" }.join(", ")

routes = requests.group_by { |request| request[:route] }
routes.sort_by { |route, group| [-group.size, route] }.first(4).each do |route, group|
  durations = group.map { |request| request[:duration] }.sort
  printf("%-18s %6d requests, 95%% within %d ms\n", route, group.size, durations[durations.size * 95 / 100])
end

failures = Hash.new(0)
requests.each { |request| failures[request[:time] / 3600] += 1 if request[:status] >= 500 }
hour, count = failures.max_by { |_, total| total }
puts "Hour #{hour} had the most failures, #{count}."
visitors = requests.group_by { |request| request[:visitor] }
puts "#{visitors.size} visitors made #{visitors.values.sum { |group| visits(group) }} visits."
