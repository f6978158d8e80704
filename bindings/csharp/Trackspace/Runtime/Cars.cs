using System;
using static Trackspace.Native;

namespace Trackspace
{
    /// <summary>The cars of a tracker or of a batch, one in each row. Results go into your spans, which need room for every row.</summary>
    public abstract unsafe class Cars : Handle
    {
        private protected Cars() { }

        /// <summary>With the vacant ones.</summary>
        public abstract int Rows { get; }

        internal abstract NativeCars Describe(void* native);

        private protected abstract Result WriteFixes(void* native, Fix* fixes, nuint capacity);

        private protected abstract Result WriteColumns(void* native, NativeColumns* columns, nuint capacity);

        public void Fixes(Span<Fix> fixes)
        {
            using var self = Read();
            fixed (Fix* first = fixes)
            {
                Check(WriteFixes(self, first, Size(fixes.Length)));
            }
        }

        /// <summary>Only the fields that you give a span for, which is quicker for many cars. A status is a Status in one byte.</summary>
        public void Columns(
            Span<double> s = default, Span<double> progress = default, Span<float> v = default,
            Span<float> offset = default, Span<float> height = default, Span<ushort> route = default,
            Span<byte> status = default)
        {
            using var self = Read();
            nuint room = Room(stackalloc[] { s.Length, progress.Length, v.Length, offset.Length, height.Length, route.Length, status.Length });
            fixed (double* toS = s, toProgress = progress)
            fixed (float* toV = v, toOffset = offset, toHeight = height)
            fixed (ushort* toRoute = route)
            fixed (byte* toStatus = status)
            {
                var columns = new NativeColumns { S = toS, Progress = toProgress, V = toV, Offset = toOffset, Height = toHeight };
                columns.Route = toRoute;
                columns.Status = toStatus;
                Check(WriteColumns(self, &columns, room));
            }
        }

        public void Frames(Span<Frame> frames)
        {
            using var self = Read();
            NativeCars cars = Describe(self);
            fixed (Frame* first = frames)
            {
                Check(Native.CarsFrames(&cars, first, Size(frames.Length)));
            }
        }

        /// <summary>Each car's velocity and heading in the road's frame.</summary>
        public void Motion(Vectors velocities, Vectors headings, Span<Motion> motions)
        {
            using var self = Read();
            NativeCars cars = Describe(self);
            fixed (byte* velocitiesData = velocities, headingsData = headings)
            fixed (Motion* first = motions)
            {
                NativeVectors velocitiesView = velocities.At(velocitiesData), headingsView = headings.At(headingsData);
                Check(Native.CarsMotion(&cars, &velocitiesView, &headingsView, first, Size(motions.Length)));
            }
        }

        /// <summary>The road at each distance ahead of each car: all samples of the first, then those of the second.</summary>
        public void LookAhead(Vectors headings, ReadOnlySpan<double> distances, Span<LookAhead> samples, Vectors ups = default)
        {
            using var self = Read();
            NativeCars cars = Describe(self);
            fixed (byte* headingsData = headings, upsData = ups)
            fixed (double* ahead = distances)
            fixed (LookAhead* first = samples)
            {
                NativeVectors headingsView = headings.At(headingsData), upsView = ups.At(upsData);
                Check(Native.CarsLookAhead(&cars, &headingsView, ups.IsGiven ? &upsView : null, ahead, Size(distances.Length), first, Size(samples.Length)));
            }
        }
    }
}
