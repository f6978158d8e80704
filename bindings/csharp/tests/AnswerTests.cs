// Each class passes its arguments on in the right places, on a straight where the answers are known.
using System;
using System.IO;
using System.Linq;
using System.Text;
using Trackspace;
using static Program;

static class AnswerTests
{
    static readonly Double3[] At = { new Double3(100, 0, 0.5), new Double3(103, -1, 0.5), new Double3(500, 3.5, 0.5) };
    static readonly Float3[] Along = Enumerable.Repeat(new Float3(1, 0, 0), 3).ToArray();
    static readonly Float4[] Upright = Enumerable.Repeat(new Float4(0, 0, 0, 1), 3).ToArray();

    struct GameCar
    {
        public int Fuel;
        public Float3 Position;
    }

    public static void TracksAreEditedSavedAndRead()
    {
        var lane = new[] { (100, 0), (180, 60), (260, 0) }
            .Select(at => new CentrePoint { Position = new Double3(at.Item1, at.Item2, 0), WidthLeft = 3, WidthRight = 3 });
        using var track = Straight().WithBranch(lane.ToArray()).WithGap(500, 520);
        string path = Path.Combine(Path.GetTempPath(), Guid.NewGuid() + "-é.track");
        track.Save(path);
        using var reader = new TrackReader();
        Track[] copies = { reader.Load(path), reader.Read(track.ToBytes()) };
        File.Delete(path);
        Expect(copies.All(copy => copy.Info.Routes == 2 && copy.Route(1).Fork.Present && copy.Section(510).Gap && copy.Gaps().Length == 1));
        Near(Straight().Reversed().Place(100, v: 1).Y, 4);
        Expect(Straight().Resampled(100).Gates().Length == 11 && Straight().Outline().Last().Wall == 1);

        ReaderOptions options = ReaderOptions.Default;
        options.Track.Width = 8;
        byte[] table = Encoding.UTF8.GetBytes("a,b\n0,0\n50,0\n50,0\n100,0\n");
        using var named = new TrackReader(options, null, "x=a", "y=b").Read(table);
        Near(named.Info.Length, 100);
        Expect(named.Warnings().Length == named.Info.Warnings);
        Throws<TrackspaceException>(() => reader.Read(new byte[9], "asset"), "asset");
    }

    public static void PositionsAreReadFromTheGamesStructures()
    {
        using var track = Straight();
        using var tracker = new Tracker(track, 2, engine: new Engine(2, "scalar"));
        GameCar[] cars = { new GameCar { Fuel = 1, Position = new Float3(120, -3, 0.4f) }, new GameCar { Position = new Float3(98, 7, 0) } };
        var (fixes, v, positions) = (new Fix[2], new float[2], new Double3[2]);
        tracker.Update(Vectors.Floats<GameCar>(cars, offset: 4), 0.1);
        tracker.Fixes(fixes);
        tracker.Columns(v: v);
        Expect(fixes[0].Status == Status.On && fixes[1].Status == Status.Off && v[0] == fixes[0].V);
        new Placer(track).Place(positions, new[] { fixes[0].S, fixes[1].S }, v);
        Near(positions[0].Y, -3);
        new Locator(track).Locate(positions, fixes);
        Near(fixes[1].S, 98);
        Expect(tracker.Add(Native.Car(70)) == 2 && tracker.RowOf(70) == 2);
    }

    public static void CarsTouchAndSeeInATrackerAndInABatch()
    {
        using var track = Straight();
        using var tracker = new Tracker(track, 3);
        using var batch = new Batch(BatchKind.Trackers);
        batch.Open(tracker);
        tracker.Update(At, 0.1);
        batch.Update(At, 0.1);
        foreach (Cars cars in new Cars[] { tracker, batch })
        {
            var boxes = new Boxes(At, Upright, new[] { new Float3(2, 1.5f, 0.5f) });
            using var contacts = new Contacts();
            Expect(contacts.BetweenCars(cars, boxes)[0].Second == 1 && contacts.WithWalls(cars, boxes)[0].Row == 2);
            var (ranges, hits, samples) = (new float[6], new int[6], new LookAhead[3]);
            new Scanner(angles: new[] { 0, Math.PI / 2 }).Scan(cars, At, Along, ranges, boxes, hits: hits);
            Expect(hits[0] == 1 && hits[1] == Native.HIT_WALL);
            Near(ranges[0] + ranges[1], 1 + 4);
            cars.LookAhead(Along, new[] { 8.0 }, samples);
            Near(samples[1].Centre.X + samples[1].Centre.Y, 8 + 1);
        }
    }

    public static void PosesCarryTracksAndHeightfields()
    {
        using var track = Straight();
        var pose = new Pose { Position = new Double3(0, 0, 10), Rotation = new Double4(0, 0, 1, 1) };
        var (world, hits, grounds) = (new Double3[3], new RayHit[3], new Ground[1]);
        pose.TransformPoints(At, world);
        track.Cast(world, new[] { new Double3(0, 0, -1) }, 2, hits, pose: pose);
        Near(hits[1].S + hits[1].Distance, 103.5);
        new Heightfield(50, 0, 1, 8).Under(new[] { new Double3(0, 0, 62) }, grounds, pose: pose);
        Near(grounds[0].Altitude, 2, 1e-3);
        var path = new PathState[1];
        new Frenet(track).ToWorld(new[] { new FrenetState { S = new Double3(50, 3, 0), D = new Double3(1, 4, 0) } }, path);
        Near(path[0].Speed, 5);
    }

    public static void ALineOnAStraightIsASteadyAcceleration()
    {
        using var vehicle = new Vehicle(Vehicle.SpecOf(), accelBySpeed: new[] { new Double2(0, 2), new Double2(100, 2) });
        using var line = RacingLine.Plan(Straight(), vehicle);
        Near(line.Info.LapTime, Math.Sqrt(1000), 0.01);
        Near(line.AtTime(20).S, 400, 1);
        Near(Vehicle.SpecOf(new Vehicle("f1tenth")).Mass, 3.74);
        using var chain = new HingeChain(Straight());
        while (chain.Step()) Expect(chain.Positions().Length == line.Points().Length);
    }

    public static void ABatchRunsASimulationAsItRunsAlone()
    {
        using var course = new Course(Straight());
        var settings = new BotSettings { Seed = 4, Obstacles = new[] { new Obstacle { S = 60, Length = 1, Width = 1 } } };
        using var alone = new Simulation(course, 3, new Rules { Sectors = new[] { 50.0 } }, settings);
        using var batch = new Batch(BatchKind.Simulations);
        batch.CloseRace(batch.Open(alone));
        int race = batch.Open(alone), sectors = 0;
        Orders orders = Orders.Default;
        orders.SpeedLimit = Native.SpeedLimit(12);
        alone.SetOrders(1, orders);
        batch.SetOrders((int)batch.RowsOf(race)[1], orders);
        for (int tick = 0; tick < 900; tick++)
        {
            alone.Step();
            batch.Step();
            foreach (BatchEvent one in batch.Events()) sectors += one.Event.Kind == EventKind.Sector ? 1 : 0;
        }
        Expect(batch.CopySimulation(race).Digest() == alone.Digest() && sectors == 3 && batch.Standings(race)[2].Key == 1);
        Near(alone.Body(1).Velocity.X, 11.5, 0.51);
    }
}
