using System;
using static Trackspace.Native;

namespace Trackspace
{
    /// <summary>Resolves positions that have no history.</summary>
    public sealed unsafe class Locator : Handle
    {
        public Locator(Track track, LocatorOptions? options = null, Engine engine = null)
        {
            using var trackLease = Read(track, nameof(track));
            using var pins = new Pins();
            LocatorOptions own = options ?? LocatorOptions.Default;
            own.Engine = pins.Hold(engine);
            void* made;
            Check(Native.LocatorNew(trackLease, &own, &made));
            Adopt(made);
        }

        /// <summary>If there are hints, there is one for each position.</summary>
        public void Locate(Vectors positions, Span<Fix> fixes, ReadOnlySpan<Hint> hints = default)
        {
            using var self = Write();
            if (!hints.IsEmpty) SameLength(hints.Length, positions.Count, nameof(hints));
            fixed (byte* positionsData = positions)
            fixed (Hint* firstHint = hints)
            fixed (Fix* first = fixes)
            {
                NativeVectors positionsView = positions.At(positionsData);
                Check(Native.LocatorLocate(self, &positionsView, firstHint, first, null, Size(fixes.Length)));
            }
        }

        private protected override void Free(void* native) => Native.LocatorFree(native);
    }

    /// <summary>Goes from track coordinates to the world. Beside s, a span that is left out stands for zeros.</summary>
    public sealed unsafe class Placer : Handle
    {
        public Placer(Track track, Engine engine = null)
        {
            using var trackLease = Read(track, nameof(track));
            using var pins = new Pins();
            void* made;
            Check(Native.PlacerNew(trackLease, pins.Hold(engine), &made));
            Adopt(made);
        }

        public void Place(
            Span<Double3> positions, ReadOnlySpan<double> s, ReadOnlySpan<float> v = default,
            ReadOnlySpan<float> height = default, ReadOnlySpan<ushort> route = default)
        {
            using var self = Read();
            if (!v.IsEmpty) SameLength(v.Length, s.Length, nameof(v));
            if (!height.IsEmpty) SameLength(height.Length, s.Length, nameof(height));
            if (!route.IsEmpty) SameLength(route.Length, s.Length, nameof(route));
            fixed (double* firstS = s)
            fixed (float* firstV = v, firstHeight = height)
            fixed (ushort* firstRoute = route)
            fixed (Double3* first = positions)
            {
                var at = new Coordinates { Count = s.Length, S = firstS, V = firstV, Height = firstHeight, Route = firstRoute };
                at.Precision = Precision.Float;
                Check(Native.PlacerPlace(self, &at, (double*)first, Size(positions.Length)));
            }
        }

        private protected override void Free(void* native) => Native.PlacerFree(native);
    }

    /// <summary>Converts motions between Frenet coordinates and the world.</summary>
    public sealed unsafe class Frenet : Handle
    {
        public Frenet(Track track)
        {
            using var trackLease = Read(track, nameof(track));
            void* made;
            Check(Native.FrenetNew(trackLease, &made));
            Adopt(made);
        }

        public void ToWorld(ReadOnlySpan<FrenetState> states, Span<PathState> path)
        {
            using var self = Read();
            fixed (FrenetState* from = states)
            fixed (PathState* to = path)
            {
                Check(Native.FrenetToWorld(self, from, Size(states.Length), to, Size(path.Length)));
            }
        }

        public void FromWorld(ReadOnlySpan<PathState> path, Span<FrenetState> states)
        {
            using var self = Write();
            fixed (PathState* from = path)
            fixed (FrenetState* to = states)
            {
                Check(Native.FrenetFromWorld(self, from, Size(path.Length), null, to, Size(states.Length)));
            }
        }

        private protected override void Free(void* native) => Native.FrenetFree(native);
    }
}
