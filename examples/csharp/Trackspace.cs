// P/Invoke declarations for part of trackspace.h, to copy into a Unity or Godot project and extend.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Trackspace
{
    public enum Axes : uint { Default, ZUp, YUp, ZUpLeft, YUpLeft }

    public enum Status { On, Off, Invalid }

    public enum EventKind
    {
        Other, Teleport, Route, OffTrack, Rejoin, Cut, WrongWay, GateMissed, Sector, Lap, Finish, Overtake, Disqualified
    }

    // A C bool is one byte. Keeping it a byte makes a structure blittable, so that its arrays are not copied.
    public struct Fix
    {
        public double S, U, Remaining, Progress;
        public float Step, V, Offset, Height, Left, Right;
        public Status Status;
        public ushort Route;
        public byte Relocated;
    }

    public struct Float3 { public float X, Y, Z; }

    public struct Double3
    {
        public double X, Y, Z;
        public Float3 ToFloat() => new Float3 { X = (float)X, Y = (float)Y, Z = (float)Z };
    }

    public struct Section
    {
        public Double3 Centre, LeftEdge, RightEdge, Forward, Right, Up;
        public double Curvature;
        public byte Gap;
    }

    // X is forward, Y left and Z up, from the car.
    public struct LookAhead
    {
        public Float3 Centre, LeftEdge, RightEdge;
        public float Curvature;
    }

    public struct RaceEvent
    {
        public double Time;
        public ulong Key;
        public UIntPtr Row;
        public EventKind Kind;
        public uint Route;
        public ulong Number;
        public double Value;
    }

    public struct Timing
    {
        public uint State, Laps;
        public double Distance, Remaining, Speed, LapStart, BestLap, FinishTime, Precision, Penalty;
        public byte Clean, OffTrack, WrongWay;
    }

    public struct Gap
    {
        public double Metres, Seconds;
        public uint Laps;
    }

    public struct Standing
    {
        public ulong Key;
        public UIntPtr Row;
        public Timing Timing;
        public Gap ToNext, ToLeader;
    }

    public struct RaceRules
    {
        public uint Laps, Limits, Scoring;
        public byte Standings, Traffic;
        public IntPtr Sectors;
        public UIntPtr SectorCount;
        public IntPtr Checkpoints;
        public UIntPtr CheckpointCount;
        public double CutGain, WrongWayDistance, RespawnRunUp, RespawnSpacing, PassingMargin, PrecisionPenalty;
    }

    public struct TrackOptions
    {
        public Axes Axes;
        public uint Closure;
        public double Width, Scale, Spline;
        public byte Strict;
    }

    // Three floats every `stride` bytes: a Vector3[], or one field of an array of structures. Pin it meanwhile.
    public unsafe struct Vectors
    {
        public void* Data;
        public UIntPtr Count, Stride;
        public uint Dimensions, Precision;

        public Vectors(void* first, int count, int stride)
        {
            Data = first;
            Count = (UIntPtr)count;
            Stride = (UIntPtr)stride;
            Dimensions = 3;
            Precision = 1;
        }
    }

    public abstract class Handle : SafeHandle
    {
        protected Handle() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    public sealed class Track : Handle
    {
        protected override bool ReleaseHandle() { Native.trackspace_track_free(handle); return true; }
    }

    public sealed class Tracker : Handle
    {
        protected override bool ReleaseHandle() { Native.trackspace_tracker_free(handle); return true; }
    }

    public sealed class Race : Handle
    {
        protected override bool ReleaseHandle() { Native.trackspace_race_free(handle); return true; }
    }

    public sealed class Snapshot : Handle
    {
        protected override bool ReleaseHandle() { Native.trackspace_snapshot_free(handle); return true; }
    }

    public static class Native
    {
        public const uint AbiVersion = 1;
        const string Library = "trackspace";

        public static void Check(int result)
        {
            if (result == 0) return;
            IntPtr text = trackspace_last_error();
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            throw new InvalidOperationException(Encoding.UTF8.GetString(bytes));
        }

        [DllImport(Library)] public static extern uint trackspace_abi_version();
        [DllImport(Library)] static extern IntPtr trackspace_last_error();

        [DllImport(Library)] public static extern int trackspace_track_generate(
            string kind, double length, ulong seed, Axes axes, out Track track);
        [DllImport(Library)] public static extern int trackspace_track_from_bytes(
            byte[] bytes, UIntPtr count, ref TrackOptions options, out Track track);
        [DllImport(Library)] public static extern int trackspace_track_place(
            Track track, UIntPtr route, double s, double v, double height, out Double3 position);
        [DllImport(Library)] public static extern int trackspace_track_section(
            Track track, UIntPtr route, double s, out Section section);
        [DllImport(Library)] internal static extern void trackspace_track_free(IntPtr track);

        [DllImport(Library)] public static extern int trackspace_tracker_new(
            Track track, UIntPtr cars, IntPtr options, out Tracker tracker);
        [DllImport(Library)] public static extern int trackspace_tracker_fixes(
            IntPtr tracker, [Out] Fix[] fixes, UIntPtr capacity);
        [DllImport(Library)] public static extern int trackspace_tracker_look_ahead(
            IntPtr tracker, ref Vectors headings, IntPtr ups, double[] distances, UIntPtr distanceCount,
            [Out] LookAhead[] samples, UIntPtr capacity);
        [DllImport(Library)] internal static extern void trackspace_tracker_free(IntPtr tracker);

        [DllImport(Library)] public static extern RaceRules trackspace_race_rules();
        [DllImport(Library)] public static extern int trackspace_race_new(
            Tracker tracker, ref RaceRules rules, out Race race);
        // The result is part of the race, so it gets no handle of its own.
        [DllImport(Library)] public static extern IntPtr trackspace_race_tracker(Race race);
        [DllImport(Library)] public static extern int trackspace_race_update(
            Race race, ref Vectors positions, double seconds);
        [DllImport(Library)] public static extern int trackspace_race_events(
            Race race, [Out] RaceEvent[] events, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int trackspace_race_standings(
            Race race, uint group, [Out] Standing[] standings, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int trackspace_race_digest(Race race, out ulong digest);
        [DllImport(Library)] public static extern int trackspace_race_restore(Race race, Snapshot snapshot);
        [DllImport(Library)] internal static extern void trackspace_race_free(IntPtr race);

        [DllImport(Library)] public static extern int trackspace_snapshot_new(Race race, out Snapshot snapshot);
        [DllImport(Library)] internal static extern void trackspace_snapshot_free(IntPtr snapshot);
    }
}
