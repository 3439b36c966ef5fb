# frozen_string_literal: true

# A driver loads this file, and so does the replay of a recording.
return if defined?(GuessworkSeed)

# Makes a student's chance follow from GUESSWORK_SEED, so that the same work gets the same mark.
module GuessworkSeed
  SOURCE = Random.new(Integer(ENV.fetch('GUESSWORK_SEED')))

  def self.next
    SOURCE.rand(2**31)
  end

  # For Random.new, which would ask the system for a seed.
  module Generator
    def initialize(seed = GuessworkSeed.next)
      super(seed)
    end
  end

  # For srand, which would too.
  module Reseeding
    def srand(seed = GuessworkSeed.next)
      super(seed)
    end
  end

  # Students seed from the clock, so each reading of it is a second after the last.
  module Clock
    def now(*, **)
      @reading = (@reading || at(GuessworkSeed.next)) + 1
    end
  end

  Random.prepend(Generator)
  [Object, Kernel.singleton_class, Random.singleton_class].each { |owner| owner.prepend(Reseeding) }
  Time.singleton_class.prepend(Clock)
  Random.srand
end
