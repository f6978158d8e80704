// A player drives a lap to lay out a course. The game then scores another run on it, and races bots there.
using System;
using System.Linq;
using Trackspace;

static class PlayerCourse
{
    const double Tick = 1.0 / 60.0;

    // Stands for the game's own transform, in Unity's axes.
    struct Vector3
    {
        public float X, Y, Z;
    }

    // A hilly loop, some radians round and some metres to one side.
    static Vector3 PlayerAt(double angle, double aside)
    {
        double radius = 160 + 40 * Math.Cos(2 * angle) + aside;
        return new Vector3 { X = (float)(radius * Math.Cos(angle)), Y = (float)(4 * Math.Sin(angle)), Z = (float)(radius * Math.Sin(angle)) };
    }

    static Track BuildCourse()
    {
        var jitter = new Random(1);
        CentrePoint[] recorded = Enumerable.Range(0, 400)
            .Select(sample => PlayerAt(2 * Math.PI * sample / 400, 0.4 * (jitter.NextDouble() - 0.5)))
            .Select(at => new CentrePoint { Position = new Double3(at.X, at.Y, at.Z), WidthLeft = 6, WidthRight = 6 })
            .ToArray();
        using var rough = Track.FromCentreline(recorded, new TrackOptions { Axes = Axes.YUpLeft, Closure = Closure.Closed });
        return rough.Smoothed(20);
    }

    static void ScoreARun(Track track)
    {
        using var tracker = new Tracker(track, cars: 1);
        using var race = new Race(tracker, new Rules { Laps = 1, Scoring = Scoring.Fair });
        var cars = new Vector3[1];
        for (int tick = 0; race.Timing(0).State != CarState.Finished; tick++)
        {
            double angle = tick * Tick * 2 * Math.PI / 50;
            cars[0] = PlayerAt(angle, 4 * Math.Sin(7 * angle));
            race.Update(Vectors.Floats<Vector3>(cars), Tick);
        }
        Console.WriteLine($"the player: {race.Timing(0).FinishTime:F1} s, precision {race.Score(0).Precision:F0}");
    }

    static void RaceBots(Track track)
    {
        using var course = new Course(track);
        using var simulation = new Simulation(course, cars: 4, new Rules { Laps = 2 }, new BotSettings { Seed = 3 });
        var positions = new Double3[4];
        while (simulation.Info.Running > 0)
        {
            simulation.Step();
            // The game would now move its transforms to these.
            simulation.Bodies(positions);
        }
        foreach (Standing line in simulation.Race.Standings())
        {
            Console.WriteLine($"bot {line.Key}: {line.Timing.FinishTime:F1} s, best lap {line.Timing.BestLap:F1} s");
        }
    }

    static void Main()
    {
        using Track track = BuildCourse();
        Console.WriteLine($"the course: {track.Info.Length:F0} m");
        ScoreARun(track);
        RaceBots(track);
    }
}
