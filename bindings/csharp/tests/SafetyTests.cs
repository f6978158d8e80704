// What the layer adds to the C library: layouts, lifetimes, lengths, and no garbage.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Trackspace;
using static Program;

static class SafetyTests
{
    public static void EveryStructureHasTheLayoutOfTheHeader()
    {
        string[] lines = File.ReadAllLines(LayoutFile);
        Expect(lines.Length > 50);
        foreach (string[] words in lines.Select(line => line.Split(' ')))
        {
            Type type = typeof(Fix).Assembly.GetType("Trackspace." + words[0]);
            Expect(Marshal.SizeOf(type) == int.Parse(words[1]), "the size of " + type);
            for (int word = 2; word < words.Length; word += 2)
            {
                string field = type.GetField(words[word]) == null ? "_" + words[word] : words[word];
                Expect((int)Marshal.OffsetOf(type, field) == int.Parse(words[word + 1]), "the offset of " + type + "." + field);
            }
        }
    }

    public static void EveryDeclarationFindsItsFunction()
    {
        var all = typeof(Native).GetMethods().Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl)).ToList();
        Expect(all.Count > 200);
        all.ForEach(Marshal.Prelink);
    }

    public static void WrongLengthsAndNullsAreExceptions()
    {
        using var track = Straight();
        using var tracker = new Tracker(track, 2);
        using var placer = new Placer(track);
        Throws<TrackspaceException>(() => tracker.Update(new Double3[3], 0.1), "positions");
        Throws<TrackspaceException>(() => tracker.Update(default, 0.1), "dimensions");
        Throws<TrackspaceException>(() => tracker.Fixes(new Fix[1]), "room for 1");
        Throws<TrackspaceException>(() => tracker.Columns(s: new double[2], v: new float[1]), "room for 1");
        Throws<TrackspaceException>(() => tracker.UpdateRows(new nuint[1], new Double3[2], new double[2]), "rows");
        Throws<TrackspaceException>(() => tracker.Remove(-1), "-1");
        Throws<TrackspaceException>(() => placer.Place(new Double3[2], new double[2], v: new float[1]), "v has 1");
        Throws<TrackspaceException>(() => _ = new Boxes(new Double3[2], new Float4[1], new Float3[1]), "rotations");
        Throws<TrackspaceException>(() => _ = new Scanner(default(ScannerOptions)), "size");
        Throws<TrackspaceException>(() => Track.Generate(null), "NULL");
        Throws<ArgumentException>(() => Vectors.Doubles<Float4>(new Float4[1]), "each item");
        Throws<ArgumentNullException>(() => _ = new Tracker(null, 1), "track");

        // A count with no array behind it is not passed on.
        var rules = new Rules();
        rules.Options.SpeedLimitCount = 1000;
        new Race(tracker, rules).Dispose();
    }

    public static void UseAfterDisposeIsAnException()
    {
        var track = Straight();
        var course = new Course(track);
        var simulation = new Simulation(course, 2);
        TrackerView part = simulation.Race.Tracker;
        track.Dispose();
        course.Dispose();
        simulation.Step();
        Throws<ObjectDisposedException>(() => track.Section(1));
        Throws<ObjectDisposedException>(() => _ = new Simulation(course, 2));

        part.Dispose();
        part = simulation.Race.Tracker;
        Expect(part.Rows == 2);
        simulation.Dispose();
        simulation.Dispose();
        Throws<ObjectDisposedException>(simulation.Step);
        Throws<ObjectDisposedException>(() => part.Digest());
    }

    public static void APartKeepsItsWholeAlive()
    {
        static TrackerView Orphan() => new Race(new Tracker(Straight(), 3)).Tracker;
        TrackerView part = Orphan();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Expect(part.Rows == 3);
    }

    public static void ThreadsThatShareAnObjectDoNotDamageIt()
    {
        using var course = new Course(Straight());
        using var shared = new Simulation(course, 8);
        using var alone = shared.Copy();
        Parallel.For(0, 2000, _ =>
        {
            try
            {
                shared.Step();
            }
            catch (InvalidOperationException)
            {
                // The other thread has it.
            }
        });
        while (alone.Info.Ticks < shared.Info.Ticks) alone.Step();
        Expect(alone.Digest() == shared.Digest());
    }

    public static void ATickMakesNoGarbage()
    {
        using var track = Track.Generate("oval");
        using var course = new Course(track);
        using var simulation = new Simulation(course, 8);
        using var race = new Race(new Tracker(track, 8));
        using var snapshot = new Snapshot(race);
        using var bots = new Bots(course);
        using var scanner = new Scanner();
        using var contacts = new Contacts();
        var (positions, velocities, headings) = (new Double3[8], new Float3[8], new Float3[8]);
        var (s, ranges, controls, halfSize) = (new double[8], new float[8 * 1080], new Control[8], new[] { new Float3(9, 9, 1) });
        Float4[] rotations = Enumerable.Repeat(new Float4(0, 0, 0, 1), 8).ToArray();
        using var empty = new Snapshot(race);
        byte[] saved = simulation.ToBytes();
        long Run()
        {
            simulation.Restore(saved);
            race.Restore(empty);
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int tick = 0; tick < 200; tick++)
            {
                simulation.SetControl(7, new Control { Throttle = 1 });
                simulation.Step();
                simulation.Bodies(positions, velocities, headings);
                race.Update(positions, 1.0 / 60);
                race.Tracker.Columns(s);
                snapshot.Take(race);
                bots.Drive(race.Tracker, positions, velocities, headings, 1.0 / 60, controls);
                scanner.Scan(race.Tracker, positions, headings, ranges);
                var boxes = new Boxes(positions, rotations, halfSize);
                Expect(race.Standings().Length == 8 && race.Events().Length < 99 && contacts.BetweenCars(race.Tracker, boxes).Length > 0);
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        // The first run grows the lists.
        Run();
        Near(Run(), 0, 0);
    }
}
