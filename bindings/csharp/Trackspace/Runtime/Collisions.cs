using System;
using static Trackspace.Native;

namespace Trackspace
{
    /// <summary>Finds the boxes that touch. Use one for each tracker or batch. A result lasts until the next call of its kind.</summary>
    public sealed unsafe class Contacts : Handle
    {
        Contact[] pairs = Array.Empty<Contact>();
        WallContact[] touches = Array.Empty<WallContact>();

        delegate Result Search<T>(void* self, NativeCars* cars, NativeBoxes* boxes, T* found, nuint capacity, nuint* count) where T : unmanaged;

        static readonly Search<Contact> betweenCars = Native.ContactsBetweenCars;
        static readonly Search<WallContact> withWalls = Native.ContactsWithWalls;

        public Contacts()
        {
            void* made;
            Check(Native.ContactsNew(&made));
            Adopt(made);
        }

        /// <summary>The pose is what the track is mounted on.</summary>
        public ReadOnlySpan<Contact> BetweenCars(Cars cars, Boxes boxes, Pose? pose = null) => Find(ref pairs, betweenCars, cars, boxes, pose);

        public ReadOnlySpan<WallContact> WithWalls(Cars cars, Boxes boxes, Pose? pose = null) => Find(ref touches, withWalls, cars, boxes, pose);

        ReadOnlySpan<T> Find<T>(ref T[] buffer, Search<T> search, Cars cars, Boxes boxes, Pose? pose) where T : unmanaged
        {
            using var self = Write();
            using var carsLease = Read(cars, nameof(cars));
            NativeCars nativeCars = cars.Describe(carsLease);
            Pose mount = pose.GetValueOrDefault();
            for (nuint count = 0; ; buffer = new T[checked(2 * (int)count)])
            {
                fixed (byte* centres = boxes.Centres)
                fixed (Float4* rotations = boxes.Rotations)
                fixed (Float3* halfSizes = boxes.HalfSizes)
                fixed (T* first = buffer)
                {
                    NativeBoxes own = boxes.At(centres, rotations, halfSizes, pose == null ? null : &mount);
                    Result result = search(self, &nativeCars, &own, first, Size(buffer.Length), &count);
                    if (count > Size(buffer.Length)) continue;
                    Check(result);
                    return buffer.AsSpan(0, (int)count);
                }
            }
        }

        private protected override void Free(void* native) => Native.ContactsFree(native);
    }

    /// <summary>A 2D lidar on every car.</summary>
    public sealed unsafe class Scanner : Handle
    {
        /// <summary>Angles, to the left of the heading, take the place of the options' even fan.</summary>
        public Scanner(ScannerOptions? options = null, double[] angles = null, Engine engine = null)
        {
            using var pins = new Pins();
            ScannerOptions own = options ?? ScannerOptions.Default;
            own.Angles = pins.Array(angles);
            own.Beams = angles?.Length ?? own.Beams;
            own.Engine = pins.Hold(engine);
            void* made;
            Check(Native.ScannerNew(&own, &made));
            Adopt(made);
        }

        /// <summary>All beams of the first car, then those of the second. The cars must have had these positions.</summary>
        public void Scan(
            Cars cars, Vectors positions, Vectors headings, Span<float> ranges, Boxes boxes = default,
            ReadOnlySpan<nuint> rows = default, Span<int> hits = default, Pose? pose = null)
        {
            using var self = Write();
            using var carsLease = Read(cars, nameof(cars));
            NativeCars nativeCars = cars.Describe(carsLease);
            Pose mount = pose.GetValueOrDefault();
            ScanOptions options = ScanOptions.Default;
            fixed (byte* positionsData = positions, headingsData = headings)
            fixed (byte* centres = boxes.Centres)
            fixed (Float4* rotations = boxes.Rotations)
            fixed (Float3* halfSizes = boxes.HalfSizes)
            fixed (nuint* firstRow = rows)
            fixed (int* firstHit = hits)
            fixed (float* first = ranges)
            {
                NativeVectors positionsView = positions.At(positionsData), headingsView = headings.At(headingsData);
                options.Pose = pose == null ? null : &mount;
                NativeBoxes seen = boxes.At(centres, rotations, halfSizes, options.Pose);
                options.Boxes = boxes.Centres.IsGiven ? &seen : null;
                options.Rows = firstRow;
                options.RowCount = rows.Length;
                options.Hits = firstHit;
                nuint room = Size(hits.IsEmpty ? ranges.Length : Math.Min(ranges.Length, hits.Length));
                Check(Native.ScannerScan(self, &nativeCars, &positionsView, &headingsView, &options, first, room));
            }
        }

        private protected override void Free(void* native) => Native.ScannerFree(native);
    }

    /// <summary>The surface of a planet or an asteroid.</summary>
    public sealed unsafe class Heightfield : Handle
    {
        /// <summary>From a closed mesh, with three indices per triangle. With none, the vertices are points on the surface.</summary>
        public Heightfield(ReadOnlySpan<Double3> vertices, ReadOnlySpan<uint> triangles, int resolution, Engine engine = null)
        {
            using var pins = new Pins();
            SameLength(triangles.Length, triangles.Length / 3 * 3, nameof(triangles));
            fixed (Double3* first = vertices)
            fixed (uint* indices = triangles)
            {
                void* made;
                Check(Native.HeightfieldNew((double*)first, Size(vertices.Length), indices, Size(triangles.Length) / 3, Size(resolution), pins.Hold(engine), &made));
                Adopt(made);
            }
        }

        /// <summary>A seeded, lumpy body.</summary>
        public Heightfield(double radius, double roughness, ulong seed, int resolution, Engine engine = null)
        {
            using var pins = new Pins();
            void* made;
            Check(Native.HeightfieldAsteroid(radius, roughness, seed, Size(resolution), pins.Hold(engine), &made));
            Adopt(made);
        }

        /// <summary>The ground under points, or with one radius for each or for all, under spheres. The pose is the body's.</summary>
        public void Under(Vectors centres, Span<Ground> grounds, ReadOnlySpan<float> radii = default, Pose? pose = null)
        {
            using var self = Read();
            Pose mount = pose.GetValueOrDefault();
            fixed (byte* centresData = centres)
            fixed (float* firstRadius = radii)
            fixed (Ground* first = grounds)
            {
                NativeVectors centresView = centres.At(centresData);
                Check(Native.HeightfieldUnderSpheres(
                    self, pose == null ? null : &mount, &centresView, firstRadius, Size(radii.Length), first, Size(grounds.Length)));
            }
        }

        /// <summary>The ground under the lowest corner of each box.</summary>
        public void Under(Boxes boxes, Span<Ground> grounds, Pose? pose = null)
        {
            using var self = Read();
            Pose mount = pose.GetValueOrDefault();
            fixed (byte* centres = boxes.Centres)
            fixed (Float4* rotations = boxes.Rotations)
            fixed (Float3* halfSizes = boxes.HalfSizes)
            fixed (Ground* first = grounds)
            {
                NativeBoxes own = boxes.At(centres, rotations, halfSizes, null);
                Check(Native.HeightfieldUnderBoxes(self, pose == null ? null : &mount, &own, first, Size(grounds.Length)));
            }
        }

        private protected override void Free(void* native) => Native.HeightfieldFree(native);
    }

    /// <summary>Between a pose's frame and the world.</summary>
    public static unsafe class Poses
    {
        public static void TransformPoints(this Pose pose, Vectors points, Span<Double3> results, bool toLocal = false)
        {
            fixed (byte* pointsData = points)
            fixed (Double3* first = results)
            {
                NativeVectors pointsView = points.At(pointsData);
                Check(Native.PosePoints(&pose, null, toLocal ? (byte)1 : (byte)0, &pointsView, (double*)first, Size(results.Length)));
            }
        }

        public static void TransformDirections(this Pose pose, Vectors directions, Span<Double3> results, bool toLocal = false)
        {
            fixed (byte* directionsData = directions)
            fixed (Double3* first = results)
            {
                NativeVectors directionsView = directions.At(directionsData);
                Check(Native.PoseDirections(&pose, null, toLocal ? (byte)1 : (byte)0, &directionsView, (double*)first, Size(results.Length)));
            }
        }
    }
}
