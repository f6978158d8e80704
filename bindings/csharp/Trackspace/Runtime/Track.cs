using System;
using System.Linq;
using static Trackspace.Native;

namespace Trackspace
{
    /// <summary>A road with its branches. It never changes, so threads can share it, and it may be disposed while others use it.</summary>
    public sealed unsafe class Track : Handle
    {
        internal Track(void* made) => Adopt(made);

        /// <summary>An "oval", "figure8", "coaster", "endurance" or "circuit". A length or a width of 0 is the default.</summary>
        public static Track Generate(string kind, ulong seed = 0, double length = 0, double width = 0, Axes axes = Axes.Default)
        {
            using var pins = new Pins();
            void* made;
            Check(Native.TrackGenerateWithWidth(pins.Text(kind), length, width, seed, (uint)axes, &made));
            return new Track(made);
        }

        /// <summary>A road along a centreline, in driving order from the start line.</summary>
        public static Track FromCentreline(ReadOnlySpan<CentrePoint> points, TrackOptions options = default)
        {
            fixed (CentrePoint* first = points)
            {
                void* made;
                Check(Native.TrackFromCentreline(first, Size(points.Length), &options, &made));
                return new Track(made);
            }
        }

        public static Track FromGates(ReadOnlySpan<Gate> gates, TrackOptions options = default)
        {
            fixed (Gate* first = gates)
            {
                void* made;
                Check(Native.TrackFromGates(first, Size(gates.Length), &options, &made));
                return new Track(made);
            }
        }

        public TrackInfo Info
        {
            get
            {
                using var self = Read();
                TrackInfo result;
                Check(Native.TrackInfo(self, &result));
                return result;
            }
        }

        /// <summary>What was repaired, or looks wrong.</summary>
        public string[] Warnings() => Enumerable.Range(0, Info.Warnings)
            .Select(index => Text(index, (self, number, items, room, count) => Native.TrackWarning(self, number, items, room, count))).ToArray();

        public Route Route(int route)
        {
            using var self = Read();
            Route result;
            Check(Native.TrackRoute(self, Size(route), &result));
            return result;
        }

        public Section Section(double s, int route = 0)
        {
            using var self = Read();
            Section result;
            Check(Native.TrackSection(self, Size(route), s, &result));
            return result;
        }

        /// <summary>The world position that has these coordinates. A Placer does many at once.</summary>
        public Double3 Place(double s, double v = 0, double height = 0, int route = 0)
        {
            using var self = Read();
            Double3 position;
            Check(Native.TrackPlace(self, Size(route), s, v, height, (double*)&position));
            return position;
        }

        public Gate[] Gates(int route = 0) => NewList<Gate>(route, (self, number, items, room, count) => Native.TrackGates(self, number, items, room, count));

        public RoadGap[] Gaps() => NewList<RoadGap>(0, (self, _, items, room, count) => Native.TrackGaps(self, items, room, count));

        public WallPoint[] Outline() => NewList<WallPoint>(0, (self, _, items, room, count) => Native.TrackOutline(self, items, room, count));

        /// <summary>A new track with a pit lane or a shortcut. By default its ends meet the nearest road.</summary>
        public Track WithBranch(ReadOnlySpan<CentrePoint> points, Junction fork = default, Junction join = default)
        {
            using var self = Read();
            fixed (CentrePoint* first = points)
            {
                var branch = new Branch { Road = { Points = first, PointCount = points.Length }, Fork = fork, Join = join };
                void* made;
                Check(Native.TrackWithBranch(self, &branch, &made));
                return new Track(made);
            }
        }

        public Track WithGap(double fromS, double toS, int route = 0)
        {
            using var self = Read();
            void* made;
            Check(Native.TrackWithGap(self, Size(route), fromS, toS, &made));
            return new Track(made);
        }

        public Track Reversed()
        {
            using var self = Read();
            void* made;
            Check(Native.TrackReversed(self, &made));
            return new Track(made);
        }

        public Track WithStartAt(double s)
        {
            using var self = Read();
            void* made;
            Check(Native.TrackWithStartAt(self, s, &made));
            return new Track(made);
        }

        public Track Resampled(double spacing)
        {
            using var self = Read();
            void* made;
            Check(Native.TrackResampled(self, spacing, &made));
            return new Track(made);
        }

        public Track Smoothed(double radius)
        {
            using var self = Read();
            void* made;
            Check(Native.TrackSmoothed(self, radius, &made));
            return new Track(made);
        }

        /// <summary>Writes a .track, .csv or .obj file, whole or not at all.</summary>
        public void Save(string path)
        {
            using var self = Read();
            using var pins = new Pins();
            Check(Native.TrackSave(self, pins.Text(path)));
        }

        public byte[] ToBytes(Format format = Format.Baked) =>
            NewList<byte>((int)format, (self, number, items, room, count) => Native.TrackToBytes(self, (uint)number, items, room, count));

        /// <summary>Each ray's first hit. There is one direction per origin, or one for all. The pose is what the track is mounted on.</summary>
        public void Cast(
            Vectors origins, Vectors directions, double maxDistance, Span<RayHit> hits, bool walls = false,
            Pose? pose = null)
        {
            using var self = Read();
            Pose mount = pose.GetValueOrDefault();
            RayOptions options = RayOptions.Default;
            options.Walls = walls;
            options.Pose = pose == null ? null : &mount;
            fixed (byte* originsData = origins, directionsData = directions)
            fixed (RayHit* first = hits)
            {
                NativeVectors originsView = origins.At(originsData), directionsView = directions.At(directionsData);
                Check(Native.TrackCast(self, &originsView, &directionsView, maxDistance, &options, first, Size(hits.Length)));
            }
        }

        private protected override void Free(void* native) => Native.TrackFree(native);
    }

    /// <summary>Reads track files of any format.</summary>
    public sealed unsafe class TrackReader : Handle
    {
        /// <summary>The object names the road in a mesh, and each column is "ROLE=HEADING" for a recording.</summary>
        public TrackReader(ReaderOptions? options = null, string objectName = null, params string[] columns)
        {
            using var pins = new Pins();
            ReaderOptions own = options ?? ReaderOptions.Default;
            own.Object = pins.Text(objectName);
            own.Columns = (byte**)pins.Array(columns?.Select(choice => (IntPtr)pins.Text(choice)).ToArray());
            own.ColumnCount = columns?.Length ?? 0;
            void* made;
            Check(Native.ReaderNew(&own, &made));
            Adopt(made);
        }

        public Track Load(string path)
        {
            using var self = Write();
            using var pins = new Pins();
            void* made;
            Check(Native.ReaderLoad(self, pins.Text(path), &made));
            return new Track(made);
        }

        /// <summary>Reads a file's contents, such as an asset's. The name is for messages.</summary>
        public Track Read(ReadOnlySpan<byte> bytes, string name = "bytes")
        {
            using var self = Write();
            using var pins = new Pins();
            fixed (byte* first = bytes)
            {
                void* made;
                Check(Native.ReaderRead(self, pins.Text(name), first, Size(bytes.Length), &made));
                return new Track(made);
            }
        }

        /// <summary>What the last read had to assume or leave out.</summary>
        public string[] Notes() => Text(0, (self, _, items, room, count) => Native.ReaderNotes(self, items, room, count))
            .Split('\n', StringSplitOptions.RemoveEmptyEntries);

        private protected override void Free(void* native) => Native.ReaderFree(native);
    }
}
