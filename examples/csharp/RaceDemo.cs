// The race of examples/c/race.c, with the same output. It takes an optional track file, in Unity's axes.
using System;
using System.Globalization;
using System.IO;
using Trackspace;
using static Trackspace.Native;

static class RaceDemo
{
    const double Tick = 1.0 / 60.0;

    // The game's own structure, from which the library reads in place.
    struct Car
    {
        public Float3 Position, Heading;
    }

    static readonly Car[] cars = new Car[4];
    static readonly UIntPtr rows = (UIntPtr)cars.Length;
    static readonly RaceEvent[] events = new RaceEvent[64];

    // Stands for the physics.
    static void MoveCars(Track track, int tick)
    {
        for (int row = 0; row < cars.Length; row++)
        {
            double s = (47.0 + row) * tick * Tick - 8.0 * (row + 1);
            Check(trackspace_track_place(track, UIntPtr.Zero, s, 0.5 * row - 0.75, 0.3, out Double3 position));
            Check(trackspace_track_section(track, UIntPtr.Zero, s, out Section section));
            cars[row] = new Car { Position = position.ToFloat(), Heading = section.Forward.ToFloat() };
        }
    }

    // What belongs in FixedUpdate or _PhysicsProcess.
    static unsafe void Step(Race race)
    {
        fixed (Car* first = cars)
        {
            var positions = new Vectors(&first->Position, cars.Length, sizeof(Car));
            Check(trackspace_race_update(race, ref positions, Tick));
        }
        Check(trackspace_race_events(race, events, (UIntPtr)events.Length, out UIntPtr count));
        for (int index = 0; index < (int)count; index++)
        {
            RaceEvent lap = events[index];
            if (lap.Kind == EventKind.Lap) Console.WriteLine($"car {lap.Key}: lap {lap.Number} in {lap.Value:F3} s");
        }
    }

    static void Run(Track track, Race race, int fromTick, int toTick)
    {
        for (int tick = fromTick; tick < toTick; tick++)
        {
            MoveCars(track, tick + 1);
            Step(race);
        }
    }

    static unsafe void Report(Race race)
    {
        var fixes = new Fix[cars.Length];
        var ahead = new LookAhead[cars.Length];
        var standings = new Standing[cars.Length];
        IntPtr tracker = trackspace_race_tracker(race);
        Check(trackspace_tracker_fixes(tracker, fixes, rows));
        fixed (Car* first = cars)
        {
            var headings = new Vectors(&first->Heading, cars.Length, sizeof(Car));
            double[] metresAhead = { 50.0 };
            Check(trackspace_tracker_look_ahead(tracker, ref headings, IntPtr.Zero, metresAhead, (UIntPtr)1, ahead, rows));
        }
        Check(trackspace_race_standings(race, 0, standings, rows, out UIntPtr count));
        Check(trackspace_race_digest(race, out ulong digest));
        for (int place = 0; place < (int)count; place++)
        {
            int row = (int)standings[place].Row;
            Console.WriteLine($"{place + 1}. car {standings[place].Key} at s = {fixes[row].S:F1} m, "
                + $"where the road goes {ahead[row].Centre.Y:F1} m left");
        }
        Console.WriteLine($"digest {digest:x16}");
    }

    static Track Open(string[] arguments)
    {
        Track track;
        if (arguments.Length == 0)
        {
            Check(trackspace_track_generate("figure8", 0.0, 0, Axes.YUpLeft, out track));
            return track;
        }
        // In Unity, these would be the bytes of a TextAsset.
        byte[] asset = File.ReadAllBytes(arguments[0]);
        var options = new TrackOptions { Axes = Axes.YUpLeft };
        Check(trackspace_track_from_bytes(asset, (UIntPtr)asset.Length, ref options, out track));
        return track;
    }

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        if (trackspace_abi_version() != AbiVersion) throw new NotSupportedException("the library has another ABI");
        RaceRules rules = trackspace_race_rules();
        rules.Laps = 2;
        using (Track track = Open(arguments))
        {
            Race race;
            Check(trackspace_tracker_new(track, rows, IntPtr.Zero, out Tracker tracker));
            using (tracker) Check(trackspace_race_new(tracker, ref rules, out race));
            using (race)
            {
                Run(track, race, 0, 3000);
                Check(trackspace_snapshot_new(race, out Snapshot snapshot));
                Run(track, race, 3000, 4200);
                Report(race);

                Console.WriteLine("again, from the snapshot");
                using (snapshot) Check(trackspace_race_restore(race, snapshot));
                Run(track, race, 3000, 4200);
                Report(race);
            }
        }
    }
}
