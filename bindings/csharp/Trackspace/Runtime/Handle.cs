using System;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;
using static Trackspace.Native;

namespace Trackspace
{
    /// <summary>An object of the library. Using it after Dispose, or while another thread changes it, is an exception.</summary>
    public abstract unsafe class Handle : SafeHandle
    {
        // Of an object that is part of another, such as a race's tracker.
        Handle owner;
        // The calls that are reading it, or -1 while one changes it.
        int users;

        private protected Handle() : base(IntPtr.Zero, true)
        {
            if (Native.AbiVersion() != Native.ABI_VERSION) throw new NotSupportedException("the native trackspace library is of another version");
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        private protected abstract void Free(void* native);

        private protected void Adopt(void* native) => SetHandle((IntPtr)native);

        // The whole must dispose of its part before itself.
        private protected T PartOf<T>(T part, void* native) where T : Handle
        {
            bool isHeld = false;
            DangerousAddRef(ref isHeld);
            part.owner = this;
            part.Adopt(native);
            return part;
        }

        protected override bool ReleaseHandle()
        {
            if (owner == null) Free((void*)handle);
            else owner.DangerousRelease();
            return true;
        }

        Handle Whole => owner?.Whole ?? this;

        internal void* Enter(bool changes)
        {
            bool isHeld = false;
            DangerousAddRef(ref isHeld);
            ref int count = ref Whole.users;
            for (int seen = Volatile.Read(ref count); changes ? seen == 0 : seen >= 0; seen = Volatile.Read(ref count))
            {
                if (Interlocked.CompareExchange(ref count, changes ? -1 : seen + 1, seen) == seen) return (void*)handle;
            }
            DangerousRelease();
            throw new InvalidOperationException("another thread is using this " + GetType().Name);
        }

        internal void Exit(bool changes)
        {
            Interlocked.Add(ref Whole.users, changes ? 1 : -1);
            DangerousRelease();
        }

        internal Lease Read() => new Lease(this, false);

        internal Lease Write() => new Lease(this, true);

        internal static Lease Read(Handle argument, string name) => (argument ?? throw new ArgumentNullException(name)).Read();

        internal static Lease Write(Handle argument, string name) => (argument ?? throw new ArgumentNullException(name)).Write();

        private protected delegate Result Lister<T>(void* self, nuint argument, T* items, nuint capacity, nuint* count) where T : unmanaged;

        // The list lies in a buffer that only grows, so a steady tick makes no garbage.
        private protected ReadOnlySpan<T> List<T>(ref T[] buffer, int argument, Lister<T> lister) where T : unmanaged
        {
            using var self = Read();
            for (T[] own = buffer ?? Array.Empty<T>(); ;)
            {
                nuint count = 0;
                Result result;
                fixed (T* items = own) result = lister(self, Size(argument), items, Size(own.Length), &count);
                if (count <= Size(own.Length))
                {
                    Check(result);
                    return own.AsSpan(0, (int)count);
                }
                buffer = own = new T[Math.Max(checked((int)count), 2 * own.Length)];
            }
        }

        private protected T[] NewList<T>(int argument, Lister<T> lister) where T : unmanaged
        {
            T[] buffer = null;
            var items = List(ref buffer, argument, lister);
            return items.Length == buffer?.Length ? buffer : items.ToArray();
        }

        private protected string Text(int argument, Lister<byte> lister) => Encoding.UTF8.GetString(NewList(argument, lister)).TrimEnd('\0');
    }

    // Keeps an object alive, and other threads away, for one call.
    internal readonly unsafe ref struct Lease
    {
        readonly Handle handle;
        readonly void* native;
        readonly bool changes;

        public Lease(Handle handle, bool changes)
        {
            native = handle.Enter(changes);
            (this.handle, this.changes) = (handle, changes);
        }

        public static implicit operator void*(Lease lease) => lease.native;

        public void Dispose() => handle.Exit(changes);
    }
}
