# frozen_string_literal: true

# A prompt like irb's, with a student's files loaded. It starts sooner, and is the same in each version.
require_relative 'homework'

Homework.run do
  loop do
    print '>> '
    entry = $stdin.gets or break
    puts "=> #{TOPLEVEL_BINDING.eval(entry, '(eval)').inspect}"
  rescue StandardError, SystemStackError => e
    puts Homework.describe(e)
  end
end
