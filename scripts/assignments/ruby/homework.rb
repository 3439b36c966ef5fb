# frozen_string_literal: true

# Loads a student's files for a driver, and shows their errors without the driver's own lines.
module Homework
  TRACE_LINES = 6

  # Raised when a file asks for input while it is being loaded.
  class InputWhileLoading < StandardError; end

  class << self
    # Loads the files that the command line names, and then runs the block.
    def run
      $stdout.sync = true
      files = ARGV.empty? ? ['hw9.rb'] : ARGV.slice!(0..)
      # Ruby starts several times sooner without its gems.
      require 'rubygems' if files.any? { |file| File.binread(file).include?('require') }
      require_relative 'seed' if ENV.key?('GUESSWORK_SEED')
      quietly { files.each { |file| load_definitions(file) } }
      yield
    rescue StandardError, ScriptError, SystemStackError => e
      abort describe(e)
    end

    def describe(error)
      text = summary(error)
      return text unless @load_error && error.is_a?(NameError)

      "#{text}\nThe file had not been loaded to its end, because of this:\n#{summary(@load_error)}"
    end

    private

    # Code that a student left at the end of a file to try it out does not undo what stands before.
    def load_definitions(file)
      require File.expand_path(file)
    rescue StandardError, SystemExit => e
      @load_error = e
    end

    def quietly
      screen = $stdout.dup
      $stdout.reopen(File::NULL)
      $stdin = without_input
      yield
    ensure
      $stdin = STDIN
      %i[gets readline].each { |name| STDIN.singleton_class.remove_method(name) }
      STDOUT.reopen(screen).sync = true
    end

    def without_input
      [STDIN, Object.new].each do |stream|
        %i[gets readline].each do |name|
          stream.define_singleton_method(name) { |*| raise InputWhileLoading, 'it asks for input' }
        end
      end.last
    end

    def summary(error)
      drivers = [__FILE__, File.expand_path($PROGRAM_NAME), $PROGRAM_NAME, '(eval', '<internal:']
      places = (error.backtrace || []).reject { |place| place.start_with?(*drivers) }
      ["#{error.class}: #{error.message}", *places.first(TRACE_LINES).map { |place| "  at #{place}" }].join("\n")
    end
  end
end
