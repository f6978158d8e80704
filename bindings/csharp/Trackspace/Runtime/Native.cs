using System;
using System.Runtime.InteropServices;

namespace Trackspace
{
    /// <summary>A call that the library refused. It has changed nothing.</summary>
    public sealed class TrackspaceException : Exception
    {
        internal TrackspaceException(Result result, string message) : base(message) => Result = result;

        public Result Result { get; }
    }

    /// <summary>Every function of trackspace.h, with none of the classes' checks. A handle is a void pointer.</summary>
    public static unsafe partial class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "trackspace";
#endif

        /// <summary>Throws the last error, unless the result is Ok.</summary>
        public static void Check(Result result)
        {
            if (result != Result.Ok) throw new TrackspaceException(result, Marshal.PtrToStringUTF8((IntPtr)LastError()));
        }

        internal static nuint Size(int number) =>
            number >= 0 ? (nuint)number : throw new TrackspaceException(Result.BadArgument, "a row or a count must not be " + number);

        // The rows that all of some columns have room for. An empty one is left out.
        internal static nuint Room(ReadOnlySpan<int> lengths)
        {
            int least = int.MaxValue;
            foreach (int length in lengths) least = length > 0 ? Math.Min(least, length) : least;
            return (nuint)least;
        }

        // For an array whose length the library takes from another's.
        internal static void SameLength(int found, int needed, string name)
        {
            if (found != needed) throw new TrackspaceException(Result.WrongLength, name + " has " + found + ", but " + needed + " are needed");
        }
    }
}
