using System;
using static Trackspace.Native;

namespace Trackspace
{
    /// <summary>A tracker that can only be read, such as that of a race.</summary>
    public unsafe class TrackerView : Cars
    {
        internal TrackerView() { }

        public override int Rows
        {
            get
            {
                using var self = Read();
                nuint result;
                Check(Native.TrackerRows(self, &result));
                return checked((int)result);
            }
        }

        internal override NativeCars Describe(void* native) => new NativeCars { Tracker = native };

        private protected override Result WriteFixes(void* native, Fix* fixes, nuint capacity) => Native.TrackerFixes(native, fixes, capacity);

        private protected override Result WriteColumns(void* native, NativeColumns* columns, nuint capacity) =>
            Native.TrackerColumns(native, columns, capacity);

        public int RowOf(ulong key)
        {
            using var self = Read();
            nuint result;
            Check(Native.TrackerRowOf(self, key, &result));
            return checked((int)result);
        }

        /// <summary>A hash of every car's key and fix. It is the same in every language and on every processor.</summary>
        public ulong Digest()
        {
            using var self = Read();
            ulong result;
            Check(Native.TrackerDigest(self, &result));
            return result;
        }

        private protected override void Free(void* native) => Native.TrackerFree(native);
    }

    /// <summary>Follows cars from tick to tick.</summary>
    public sealed unsafe class Tracker : TrackerView
    {
        internal Tracker(void* made) => Adopt(made);

        /// <summary>It starts with some cars, whose keys are their rows. To change the options, begin with Native.TrackerOptions().</summary>
        public Tracker(Track track, int cars, TrackerOptions? options = null, Engine engine = null)
        {
            using var trackLease = Read(track, nameof(track));
            using var pins = new Pins();
            TrackerOptions own = options ?? Native.TrackerOptions();
            void* made;
            Check(Native.TrackerNew(trackLease, Size(cars), &own, &made));
            Adopt(made);
            if (engine != null) Check(Native.TrackerSetEngine(made, pins.Hold(engine)));
        }

        /// <summary>Resolves one position per row. A position that is not finite is no error.</summary>
        public void Update(Vectors positions, double seconds)
        {
            using var self = Write();
            fixed (byte* positionsData = positions)
            {
                NativeVectors positionsView = positions.At(positionsData);
                Check(Native.TrackerUpdate(self, &positionsView, seconds));
            }
        }

        /// <summary>For a track that is mounted on a moving body. The positions are in the world.</summary>
        public void Update(Vectors positions, double seconds, Pose pose)
        {
            using var self = Write();
            fixed (byte* positionsData = positions)
            {
                NativeVectors positionsView = positions.At(positionsData);
                Check(Native.TrackerUpdateMounted(self, &pose, &positionsView, seconds));
            }
        }

        /// <summary>For only some rows, each with its own time step, as for packets that arrive apart.</summary>
        public void UpdateRows(ReadOnlySpan<nuint> rows, Vectors positions, ReadOnlySpan<double> seconds)
        {
            using var self = Write();
            SameLength(rows.Length, positions.Count, nameof(rows));
            SameLength(seconds.Length, positions.Count, nameof(seconds));
            fixed (byte* positionsData = positions)
            fixed (nuint* firstRow = rows)
            fixed (double* first = seconds)
            {
                NativeVectors positionsView = positions.At(positionsData);
                Check(Native.TrackerUpdateRows(self, firstRow, &positionsView, first));
            }
        }

        /// <summary>Gives the car's row. Begin with Native.Car(key).</summary>
        public int Add(Car car)
        {
            using var self = Write();
            nuint result;
            Check(Native.TrackerAdd(self, &car, &result));
            return checked((int)result);
        }

        public void Remove(int row)
        {
            using var self = Write();
            Check(Native.TrackerRemove(self, Size(row)));
        }

        /// <summary>Says that a car was moved on purpose, so that its next position is looked up afresh.</summary>
        public void Reset(int row, Hint? hint = null)
        {
            using var self = Write();
            Hint own = hint ?? Native.Hint();
            Check(Native.TrackerReset(self, Size(row), &own));
        }

        /// <summary>As Reset, but the car's laps are forgotten too.</summary>
        public void Restart(int row, double progress, Hint? hint = null)
        {
            using var self = Write();
            Hint own = hint ?? Native.Hint();
            Check(Native.TrackerRestart(self, Size(row), progress, &own));
        }
    }
}
