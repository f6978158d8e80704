using System;
using System.Runtime.InteropServices;
using static Trackspace.Native;

namespace Trackspace
{
    public struct Double2
    {
        public double X, Y;

        public Double2(double x, double y) => (X, Y) = (x, y);
    }

    public struct Double3
    {
        public double X, Y, Z;

        public Double3(double x, double y, double z) => (X, Y, Z) = (x, y, z);
    }

    public struct Double4
    {
        public double X, Y, Z, W;

        public Double4(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);
    }

    public struct Float3
    {
        public float X, Y, Z;

        public Float3(float x, float y, float z) => (X, Y, Z) = (x, y, z);
    }

    public struct Float4
    {
        public float X, Y, Z, W;

        public Float4(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);
    }

    /// <summary>Positions or directions, read in place. Arrays and spans of Double3 and Float3 convert by themselves.</summary>
    public readonly unsafe ref struct Vectors
    {
        readonly ReadOnlySpan<byte> bytes;
        readonly NativeVectors layout;

        Vectors(ReadOnlySpan<byte> bytes, NativeVectors layout)
        {
            this.bytes = bytes;
            this.layout = layout;
        }

        /// <summary>The floats that begin some bytes into each item, as in Floats&lt;Vector3&gt;(positions).</summary>
        public static Vectors Floats<T>(ReadOnlySpan<T> items, int offset = 0, int dimensions = 3) where T : unmanaged =>
            Of(items, offset, dimensions, Precision.Float, sizeof(float));

        /// <summary>The same for doubles. With 2 dimensions they are the horizontal components of positions on the road.</summary>
        public static Vectors Doubles<T>(ReadOnlySpan<T> items, int offset = 0, int dimensions = 3) where T : unmanaged =>
            Of(items, offset, dimensions, Precision.Double, sizeof(double));

        static Vectors Of<T>(ReadOnlySpan<T> items, int offset, int dimensions, Precision precision, int size) where T : unmanaged
        {
            if (offset < 0 || dimensions < 2 || dimensions > 3 || offset > sizeof(T) - dimensions * size)
            {
                throw new ArgumentException("each item must hold 2 or 3 numbers at that offset");
            }
            var layout = new NativeVectors { Count = items.Length, Stride = sizeof(T), Dimensions = (uint)dimensions, Precision = precision };
            return new Vectors(MemoryMarshal.AsBytes(items).Slice(items.IsEmpty ? 0 : offset), layout);
        }

        public int Count => layout.Count;

        public static implicit operator Vectors(Double3[] items) => Doubles<Double3>(items);
        public static implicit operator Vectors(Span<Double3> items) => Doubles<Double3>(items);
        public static implicit operator Vectors(ReadOnlySpan<Double3> items) => Doubles<Double3>(items);
        public static implicit operator Vectors(Float3[] items) => Floats<Float3>(items);
        public static implicit operator Vectors(Span<Float3> items) => Floats<Float3>(items);
        public static implicit operator Vectors(ReadOnlySpan<Float3> items) => Floats<Float3>(items);

        internal bool IsGiven => layout.Dimensions > 0;

        internal ref readonly byte GetPinnableReference() => ref bytes.GetPinnableReference();

        internal NativeVectors At(byte* data)
        {
            NativeVectors pinned = layout;
            pinned.Data = data;
            return pinned;
        }
    }

    /// <summary>One box per row, each with a quaternion. There are half sizes for each, or once for all.</summary>
    public readonly unsafe ref struct Boxes
    {
        internal readonly Vectors Centres;
        internal readonly ReadOnlySpan<Float4> Rotations;
        internal readonly ReadOnlySpan<Float3> HalfSizes;

        public Boxes(Vectors centres, ReadOnlySpan<Float4> rotations, ReadOnlySpan<Float3> halfSizes)
        {
            SameLength(rotations.Length, centres.Count, nameof(rotations));
            Centres = centres;
            Rotations = rotations;
            HalfSizes = halfSizes;
        }

        internal NativeBoxes At(byte* centres, Float4* rotations, Float3* halfSizes, Pose* pose) => new NativeBoxes
        {
            Centres = Centres.At(centres),
            Rotations = (float*)rotations,
            HalfSizes = (float*)halfSizes,
            HalfSizeCount = HalfSizes.Length,
            Pose = pose,
        };
    }
}
