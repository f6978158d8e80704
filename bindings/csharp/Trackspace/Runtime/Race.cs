using System;
using static Trackspace.Native;

namespace Trackspace
{
    /// <summary>The rules of a race. The arrays here take the place of the pointers in the options.</summary>
    public sealed unsafe class Rules
    {
        public RaceOptions Options = RaceOptions.Default;
        /// <summary>The s at which each sector but the last ends.</summary>
        public double[] Sectors;
        public Checkpoint[] Checkpoints;
        /// <summary>Begin each with Native.SpeedLimit(speed).</summary>
        public SpeedLimit[] SpeedLimits;

        /// <summary>After which a car finishes; 0 for never.</summary>
        public uint Laps { get => Options.Rules.Laps; set => Options.Rules.Laps = value; }

        public Scoring Scoring { get => Options.Rules.Scoring; set => Options.Rules.Scoring = value; }

        internal RaceOptions* Pin(Pins pins)
        {
            var (own, sectors, checkpoints, limits) = (Options, Sectors, Checkpoints, SpeedLimits);
            own.Rules.Sectors = pins.Array(sectors);
            own.Rules.SectorCount = sectors?.Length ?? 0;
            own.Rules.Checkpoints = pins.Array(checkpoints);
            own.Rules.CheckpointCount = checkpoints?.Length ?? 0;
            own.SpeedLimits = pins.Array(limits);
            own.SpeedLimitCount = limits?.Length ?? 0;
            return pins.Copy(own);
        }
    }

    /// <summary>A race that can only be read, such as that of a simulation.</summary>
    public unsafe class RaceView : Handle
    {
        TrackerView tracker;
        RaceEvent[] events;
        Standing[] standings;
        Lap[] laps;

        internal RaceView() { }

        /// <summary>It is part of the race, and is disposed with it.</summary>
        public TrackerView Tracker
        {
            get
            {
                using var self = Read();
                if (tracker?.IsClosed != false) tracker = PartOf(new TrackerView(), Native.RaceTracker(self));
                return tracker;
            }
        }

        protected override void Dispose(bool disposing)
        {
            tracker?.Dispose();
            base.Dispose(disposing);
        }

        public double Time
        {
            get
            {
                using var self = Read();
                double result;
                Check(Native.RaceTime(self, &result));
                return result;
            }
        }

        /// <summary>Those of the last tick. Like the standings and the laps, they last until you next ask for them.</summary>
        public ReadOnlySpan<RaceEvent> Events() => List(ref events, 0, (self, _, items, room, count) => Native.RaceEvents(self, items, room, count));

        /// <summary>With the leader first.</summary>
        public ReadOnlySpan<Standing> Standings(int group = 0) =>
            List(ref standings, group, (self, number, items, room, count) => Native.RaceStandings(self, (uint)number, items, room, count));

        public ReadOnlySpan<Lap> Laps(int row) => List(ref laps, row, (self, number, items, room, count) => Native.RaceLaps(self, number, items, room, count));

        public Timing Timing(int row)
        {
            using var self = Read();
            Timing result;
            Check(Native.RaceTiming(self, Size(row), &result));
            return result;
        }

        public Score Score(int row)
        {
            using var self = Read();
            Score result;
            Check(Native.RaceScore(self, Size(row), &result));
            return result;
        }

        public Gap Gap(int row, int ahead)
        {
            using var self = Read();
            Gap result;
            Check(Native.RaceGap(self, Size(row), Size(ahead), &result));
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
                Check(Native.RacePlaces(self, toPlaces, toDistances, room));
            }
        }

        /// <summary>For every row. The rules must keep traffic.</summary>
        public void Traffic(Span<Traffic> traffic)
        {
            using var self = Read();
            fixed (Traffic* first = traffic)
            {
                Check(Native.RaceTrafficOfAll(self, first, Size(traffic.Length)));
            }
        }

        /// <summary>The whole state, which any process, language and later release can restore.</summary>
        public byte[] ToBytes() => NewList<byte>(0, (self, _, items, room, count) => Native.RaceToBytes(self, items, room, count));

        public ulong Digest()
        {
            using var self = Read();
            ulong result;
            Check(Native.RaceDigest(self, &result));
            return result;
        }

        private protected override void Free(void* native) => Native.RaceFree(native);
    }

    /// <summary>A tracker with laps, standings, traffic and events.</summary>
    public sealed unsafe class Race : RaceView
    {
        internal Race(void* made) => Adopt(made);

        /// <summary>It takes a copy of the tracker, which gives it its track, options and first cars.</summary>
        public Race(TrackerView tracker, Rules rules = null)
        {
            using var trackerLease = Read(tracker, nameof(tracker));
            using var pins = new Pins();
            void* made;
            Check(Native.RaceWithOptions(trackerLease, rules == null ? null : rules.Pin(pins), &made));
            Adopt(made);
        }

        /// <summary>Moves the clock on, and takes one position per row.</summary>
        public void Update(Vectors positions, double seconds)
        {
            using var self = Write();
            fixed (byte* positionsData = positions)
            {
                NativeVectors positionsView = positions.At(positionsData);
                Check(Native.RaceUpdate(self, &positionsView, seconds));
            }
        }

        /// <summary>For a track that is mounted on a moving body. The positions are in the world.</summary>
        public void Update(Vectors positions, double seconds, Pose pose)
        {
            using var self = Write();
            fixed (byte* positionsData = positions)
            {
                NativeVectors positionsView = positions.At(positionsData);
                Check(Native.RaceUpdateMounted(self, &pose, &positionsView, seconds));
            }
        }

        /// <summary>For only some rows, each with its own time on the clock, as for packets that arrive apart.</summary>
        public void UpdateRows(ReadOnlySpan<nuint> rows, Vectors positions, ReadOnlySpan<double> times)
        {
            using var self = Write();
            SameLength(rows.Length, positions.Count, nameof(rows));
            SameLength(times.Length, positions.Count, nameof(times));
            fixed (byte* positionsData = positions)
            fixed (nuint* firstRow = rows)
            fixed (double* first = times)
            {
                NativeVectors positionsView = positions.At(positionsData);
                Check(Native.RaceUpdateRows(self, firstRow, &positionsView, first));
            }
        }

        /// <summary>Gives the car's row. Begin with Native.Car(key).</summary>
        public int Join(Car car)
        {
            using var self = Write();
            nuint result;
            Check(Native.RaceJoin(self, &car, &result));
            return checked((int)result);
        }

        public void Leave(int row)
        {
            using var self = Write();
            Check(Native.RaceLeave(self, Size(row)));
        }

        public void Retire(int row)
        {
            using var self = Write();
            Check(Native.RaceRetire(self, Size(row)));
        }

        public void Disqualify(int row)
        {
            using var self = Write();
            Check(Native.RaceDisqualify(self, Size(row)));
        }

        public void AddPenalty(int row, double seconds)
        {
            using var self = Write();
            Check(Native.RaceAddPenalty(self, Size(row), seconds));
        }

        /// <summary>Says that a car was moved on purpose. It keeps its laps, but this one is not clean.</summary>
        public void Reset(int row, Hint? hint = null)
        {
            using var self = Write();
            Hint own = hint ?? Native.Hint();
            Check(Native.RaceReset(self, Size(row), &own));
        }

        /// <summary>Resets a car to a free place behind where it left the track. Move it to that section's centre.</summary>
        public Section Respawn(int row)
        {
            using var self = Write();
            Section result;
            Check(Native.RaceRespawn(self, Size(row), &result));
            return result;
        }

        public void Restore(Snapshot snapshot)
        {
            using var self = Write();
            using var snapshotLease = Read(snapshot, nameof(snapshot));
            Check(Native.RaceRestore(self, snapshotLease));
        }

        public void Restore(ReadOnlySpan<byte> bytes)
        {
            using var self = Write();
            fixed (byte* first = bytes)
            {
                Check(Native.RaceRestoreBytes(self, first, Size(bytes.Length)));
            }
        }
    }

    /// <summary>A race's state in memory, for rolling back.</summary>
    public sealed unsafe class Snapshot : Handle
    {
        public Snapshot(RaceView race)
        {
            using var raceLease = Read(race, nameof(race));
            void* made;
            Check(Native.SnapshotNew(raceLease, &made));
            Adopt(made);
        }

        /// <summary>Overwrites it, reusing its memory: cheap enough for every tick.</summary>
        public void Take(RaceView race)
        {
            using var self = Write();
            using var raceLease = Read(race, nameof(race));
            Check(Native.RaceSnapshot(raceLease, self));
        }

        private protected override void Free(void* native) => Native.SnapshotFree(native);
    }
}
