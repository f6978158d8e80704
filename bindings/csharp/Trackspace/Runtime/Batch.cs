using System;
using static Trackspace.Native;

namespace Trackspace
{
    /// <summary>Many separate races of one kind, which all take their tick in one call. Each car has one row of the batch.</summary>
    public sealed unsafe class Batch : Cars
    {
        BatchEvent[] events;
        Standing[] standings;
        Lap[] laps;
        nuint[] rows;

        public Batch(BatchKind kind, Engine engine = null)
        {
            using var pins = new Pins();
            void* made;
            Check(Native.BatchNew((uint)kind, pins.Hold(engine), &made));
            Adopt(made);
        }

        /// <summary>Adds a copy of a race, and gives its number.</summary>
        public int Open(TrackerView race)
        {
            using var self = Write();
            using var raceLease = Read(race, nameof(race));
            nuint result;
            Check(Native.BatchOpenTracker(self, raceLease, &result));
            return checked((int)result);
        }

        public int Open(RaceView race)
        {
            using var self = Write();
            using var raceLease = Read(race, nameof(race));
            nuint result;
            Check(Native.BatchOpenRace(self, raceLease, &result));
            return checked((int)result);
        }

        public int Open(Simulation race)
        {
            using var self = Write();
            using var raceLease = Read(race, nameof(race));
            nuint result;
            Check(Native.BatchOpenSimulation(self, raceLease, &result));
            return checked((int)result);
        }

        /// <summary>A copy of one race, with its own rows from 0. To change a race, change its copy and call Replace.</summary>
        public Tracker CopyTracker(int number)
        {
            using var self = Read();
            void* made;
            Check(Native.BatchCopyTracker(self, Size(number), &made));
            return new Tracker(made);
        }

        public Race CopyRace(int number)
        {
            using var self = Read();
            void* made;
            Check(Native.BatchCopyRace(self, Size(number), &made));
            return new Race(made);
        }

        public Simulation CopySimulation(int number)
        {
            using var self = Read();
            void* made;
            Check(Native.BatchCopySimulation(self, Size(number), &made));
            return new Simulation(made);
        }

        public void Replace(int number, TrackerView race)
        {
            using var self = Write();
            using var raceLease = Read(race, nameof(race));
            Check(Native.BatchReplaceTracker(self, Size(number), raceLease));
        }

        public void Replace(int number, RaceView race)
        {
            using var self = Write();
            using var raceLease = Read(race, nameof(race));
            Check(Native.BatchReplaceRace(self, Size(number), raceLease));
        }

        public void Replace(int number, Simulation race)
        {
            using var self = Write();
            using var raceLease = Read(race, nameof(race));
            Check(Native.BatchReplaceSimulation(self, Size(number), raceLease));
        }

        /// <summary>Removes a race. Its rows stay, vacant, until another needs them.</summary>
        public void CloseRace(int number)
        {
            using var self = Write();
            Check(Native.BatchClose(self, Size(number)));
        }

        public void SetPaused(int number, bool paused)
        {
            using var self = Write();
            Check(Native.BatchSetPaused(self, Size(number), paused ? (byte)1 : (byte)0));
        }

        /// <summary>The batch's row for each of one race's own. They last until you next ask.</summary>
        public ReadOnlySpan<nuint> RowsOf(int race) => List(ref rows, race, (self, number, items, room, count) => Native.BatchRowsOf(self, number, items, room, count));

        /// <summary>For trackers and races: one position per row of the batch.</summary>
        public void Update(Vectors positions, double seconds)
        {
            using var self = Write();
            fixed (byte* positionsData = positions)
            {
                NativeVectors positionsView = positions.At(positionsData);
                Check(Native.BatchUpdate(self, &positionsView, seconds));
            }
        }

        /// <summary>For simulations, as are all methods from SetControl on.</summary>
        public void Step()
        {
            using var self = Write();
            Check(Native.BatchStep(self));
        }

        public double Time(int race)
        {
            using var self = Read();
            double result;
            Check(Native.BatchTime(self, Size(race), &result));
            return result;
        }

        /// <summary>Those of the last tick. Like the standings and the laps, they last until you next ask for them.</summary>
        public ReadOnlySpan<BatchEvent> Events() => List(ref events, 0, (self, _, items, room, count) => Native.BatchEvents(self, items, room, count));

        /// <summary>With the leader first.</summary>
        public ReadOnlySpan<Standing> Standings(int race) =>
            List(ref standings, race, (self, number, items, room, count) => Native.BatchStandings(self, number, items, room, count));

        public ReadOnlySpan<Lap> Laps(int row) => List(ref laps, row, (self, number, items, room, count) => Native.BatchLaps(self, number, items, room, count));

        public Timing Timing(int row)
        {
            using var self = Read();
            Timing result;
            Check(Native.BatchTiming(self, Size(row), &result));
            return result;
        }

        public Score Score(int row)
        {
            using var self = Read();
            Score result;
            Check(Native.BatchScore(self, Size(row), &result));
            return result;
        }

        public Gap Gap(int row, int ahead)
        {
            using var self = Read();
            Gap result;
            Check(Native.BatchGap(self, Size(row), Size(ahead), &result));
            return result;
        }

        /// <summary>For every row, its place from 1 and the progress that it has earned.</summary>
        public void Places(Span<uint> places, Span<double> distances = default)
        {
            using var self = Read();
            nuint room = Room(stackalloc[] { places.Length, distances.Length });
            fixed (uint* toPlaces = places)
            fixed (double* toDistances = distances)
            {
                Check(Native.BatchPlaces(self, toPlaces, toDistances, room));
            }
        }

        /// <summary>For every row. The rules must keep traffic.</summary>
        public void Traffic(Span<Traffic> traffic)
        {
            using var self = Read();
            fixed (Traffic* first = traffic)
            {
                Check(Native.BatchTrafficOfAll(self, first, Size(traffic.Length)));
            }
        }

        /// <summary>As a track's, with equally many rays for every row.</summary>
        public void Cast(Vectors origins, Vectors directions, double maxDistance, Span<RayHit> hits, bool walls = false)
        {
            using var self = Read();
            RayOptions options = RayOptions.Default;
            options.Walls = walls;
            fixed (byte* originsData = origins, directionsData = directions)
            fixed (RayHit* first = hits)
            {
                NativeVectors originsView = origins.At(originsData), directionsView = directions.At(directionsData);
                Check(Native.BatchCast(self, &originsView, &directionsView, maxDistance, &options, first, Size(hits.Length)));
            }
        }

        /// <summary>Drives a car yourself, with this control until you set another. Null gives it back to its bot.</summary>
        public void SetControl(int row, Control? control)
        {
            using var self = Write();
            Control own = control.GetValueOrDefault();
            Check(Native.BatchSetControl(self, Size(row), control == null ? null : &own));
        }

        public void SetWheelControl(int row, WheelControl control)
        {
            using var self = Write();
            Check(Native.BatchSetWheelControl(self, Size(row), &control));
        }

        /// <summary>Replaces a bot's orders. Begin with Orders.Default, which leaves it free.</summary>
        public void SetOrders(
            int row, Orders orders, ReadOnlySpan<nuint> takeRoutes = default,
            ReadOnlySpan<nuint> avoidRoutes = default)
        {
            using var self = Write();
            fixed (nuint* take = takeRoutes, avoid = avoidRoutes)
            {
                orders.TakeRoutes = take;
                orders.AvoidRoutes = avoid;
                (orders.TakeCount, orders.AvoidCount) = (takeRoutes.Length, avoidRoutes.Length);
                Check(Native.BatchSetOrders(self, Size(row), &orders));
            }
        }

        public void Respawn(int row)
        {
            using var self = Write();
            Check(Native.BatchRespawn(self, Size(row)));
        }

        /// <summary>Starts a car's race afresh: at a progress, some metres to the right of the centreline, and at a speed.</summary>
        public void Restart(int row, double progress, double offset, double speed)
        {
            using var self = Write();
            Check(Native.BatchRestart(self, Size(row), progress, offset, speed));
        }

        /// <summary>Adds a car, placed as by Restart, and gives its row.</summary>
        public int Join(int race, double progress, double offset, double speed)
        {
            using var self = Write();
            nuint result;
            Check(Native.BatchJoin(self, Size(race), progress, offset, speed, &result));
            return checked((int)result);
        }

        public void Leave(int row)
        {
            using var self = Write();
            Check(Native.BatchLeave(self, Size(row)));
        }

        public Body Body(int row)
        {
            using var self = Read();
            Body result;
            Check(Native.BatchBody(self, Size(row), &result));
            return result;
        }

        public Intent Intent(int row)
        {
            using var self = Read();
            Intent result;
            Check(Native.BatchIntent(self, Size(row), &result));
            return result;
        }

        /// <summary>Every row's vectors, in the spans that you give.</summary>
        public void Bodies(Span<Double3> positions, Span<Float3> velocities = default, Span<Float3> headings = default)
        {
            using var self = Read();
            nuint room = Room(stackalloc[] { positions.Length, velocities.Length, headings.Length });
            fixed (Double3* toPositions = positions)
            fixed (Float3* toVelocities = velocities, toHeadings = headings)
            {
                var columns = new BodyColumns { Positions = (double*)toPositions, Velocities = (float*)toVelocities, Headings = (float*)toHeadings };
                Check(Native.BatchBodies(self, &columns, room));
            }
        }

        public SimulationInfo Info(int race)
        {
            using var self = Read();
            SimulationInfo result;
            Check(Native.BatchInfo(self, Size(race), &result));
            return result;
        }

        public override int Rows
        {
            get
            {
                using var self = Read();
                nuint result;
                Check(Native.BatchRows(self, &result));
                return checked((int)result);
            }
        }

        internal override NativeCars Describe(void* native) => new NativeCars { Batch = native };

        private protected override Result WriteFixes(void* native, Fix* fixes, nuint capacity) => Native.BatchFixes(native, fixes, capacity);

        private protected override Result WriteColumns(void* native, NativeColumns* columns, nuint capacity) =>
            Native.BatchColumns(native, columns, capacity);

        private protected override void Free(void* native) => Native.BatchFree(native);
    }
}
