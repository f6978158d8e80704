using System;
using static Trackspace.Native;

namespace Trackspace
{
    /// <summary>A car's size and limits.</summary>
    public sealed unsafe class Vehicle : Handle
    {
        /// <summary>Reads a vehicle's JSON file. If there is no such file, "f1tenth" gives that preset.</summary>
        public Vehicle(string path)
        {
            using var pins = new Pins();
            void* made;
            Check(Native.VehicleLoad(pins.Text(path), &made));
            Adopt(made);
        }

        /// <summary>Each row of a table begins with a speed.</summary>
        public Vehicle(VehicleSpec spec, Double3[] gripBySpeed = null, Double2[] accelBySpeed = null, Double2[] radiusBySpeed = null)
        {
            using var pins = new Pins();
            spec.GripBySpeed = (double*)pins.Array(gripBySpeed);
            spec.AccelBySpeed = (double*)pins.Array(accelBySpeed);
            spec.RadiusBySpeed = (double*)pins.Array(radiusBySpeed);
            (spec.GripCount, spec.AccelCount, spec.RadiusCount) = (gripBySpeed?.Length ?? 0, accelBySpeed?.Length ?? 0, radiusBySpeed?.Length ?? 0);
            void* made;
            Check(Native.VehicleNew(&spec, &made));
            Adopt(made);
        }

        /// <summary>The numbers of a vehicle, or of the default car, to begin with. Its tables do not carry over.</summary>
        public static VehicleSpec SpecOf(Vehicle vehicle = null)
        {
            using var pins = new Pins();
            VehicleSpec spec;
            Check(Native.VehicleSpec(pins.Hold(vehicle), &spec, (nuint)sizeof(VehicleSpec)));
            return spec;
        }

        private protected override void Free(void* native) => Native.VehicleFree(native);
    }

    /// <summary>A line round a track, with its speeds.</summary>
    public sealed unsafe class RacingLine : Handle
    {
        internal RacingLine(void* made) => Adopt(made);

        public static RacingLine Plan(Track track, Vehicle vehicle = null, LineOptions? options = null)
        {
            using var trackLease = Read(track, nameof(track));
            using var pins = new Pins();
            LineOptions own = options ?? LineOptions.Default;
            own.Vehicle = pins.Hold(vehicle);
            void* made;
            Check(Native.LinePlan(trackLease, &own, &made));
            return new RacingLine(made);
        }

        /// <summary>The speeds along a line of your own, or by default along the centreline.</summary>
        public static RacingLine Profile(
            Track track, Vectors positions = default, Vehicle vehicle = null, LineOptions? options = null)
        {
            using var trackLease = Read(track, nameof(track));
            using var pins = new Pins();
            LineOptions own = options ?? LineOptions.Default;
            own.Vehicle = pins.Hold(vehicle);
            fixed (byte* positionsData = positions)
            {
                NativeVectors positionsView = positions.At(positionsData);
                void* made;
                Check(Native.LineProfile(trackLease, positions.IsGiven ? &positionsView : null, &own, &made));
                return new RacingLine(made);
            }
        }

        public LineInfo Info
        {
            get
            {
                using var self = Read();
                LineInfo result;
                Check(Native.LineInfo(self, &result));
                return result;
            }
        }

        public LinePoint[] Points() => NewList<LinePoint>(0, (self, _, items, room, count) => Native.LinePoints(self, items, room, count));

        public BrakingZone[] BrakingZones() =>
            NewList<BrakingZone>(0, (self, _, items, room, count) => Native.LineBrakingZones(self, items, room, count));

        public TroubleSpot[] TroubleSpots() =>
            NewList<TroubleSpot>(0, (self, _, items, room, count) => Native.LineTroubleSpots(self, items, room, count));

        /// <summary>The line at some metres ahead of each s.</summary>
        public void Targets(ReadOnlySpan<double> s, double ahead, Span<LinePoint> points)
        {
            using var self = Read();
            fixed (double* from = s)
            fixed (LinePoint* first = points)
            {
                Check(Native.LineTargets(self, from, Size(s.Length), ahead, first, Size(points.Length)));
            }
        }

        /// <summary>Where a car that drives the line is, some seconds after its first point: a ghost.</summary>
        public LinePoint AtTime(double seconds)
        {
            using var self = Read();
            LinePoint result;
            Check(Native.LineAtTime(self, seconds, &result));
            return result;
        }

        private protected override void Free(void* native) => Native.LineFree(native);
    }

    /// <summary>A racing line in the making, for an editor to animate.</summary>
    public sealed unsafe class HingeChain : Handle
    {
        Double3[] positions;

        public HingeChain(Track track, Vehicle vehicle = null, LineOptions? options = null)
        {
            using var trackLease = Read(track, nameof(track));
            using var pins = new Pins();
            LineOptions own = options ?? LineOptions.Default;
            own.Vehicle = pins.Hold(vehicle);
            void* made;
            Check(Native.HingeChainNew(trackLease, &own, &made));
            Adopt(made);
        }

        /// <summary>Gives false once the chain is at rest.</summary>
        public bool Step()
        {
            using var self = Write();
            byte result;
            Check(Native.HingeChainStep(self, &result));
            return result != 0;
        }

        /// <summary>They last until you next ask for them.</summary>
        public ReadOnlySpan<Double3> Positions() =>
            List(ref positions, 0, (self, _, items, room, count) => Native.HingeChainPositions(self, (double*)items, room, count));

        private protected override void Free(void* native) => Native.HingeChainFree(native);
    }

    /// <summary>A track as one vehicle drives it. Building it is slow, so share it among all races on it.</summary>
    public sealed unsafe class Course : Handle
    {
        public Course(Track track, Vehicle vehicle = null, CourseOptions? options = null, Checkpoint[] checkpoints = null)
        {
            using var trackLease = Read(track, nameof(track));
            using var pins = new Pins();
            CourseOptions own = options ?? CourseOptions.Default;
            own.Vehicle = pins.Hold(vehicle);
            own.Checkpoints = pins.Array(checkpoints);
            own.CheckpointCount = checkpoints?.Length ?? 0;
            void* made;
            Check(Native.CourseNew(trackLease, &own, &made));
            Adopt(made);
        }

        public double IdealLapTime
        {
            get
            {
                using var self = Read();
                double result;
                Check(Native.CourseIdealLapTime(self, &result));
                return result;
            }
        }

        /// <summary>A copy of the line that takes a route.</summary>
        public RacingLine Line(int route = 0)
        {
            using var self = Read();
            void* made;
            Check(Native.CourseLine(self, Size(route), &made));
            return new RacingLine(made);
        }

        private protected override void Free(void* native) => Native.CourseFree(native);
    }
}
