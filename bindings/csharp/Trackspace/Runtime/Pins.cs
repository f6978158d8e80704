using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Trackspace
{
    // Holds what a structure of options points to. It makes garbage, so it is for constructors and not for ticks.
    internal sealed unsafe class Pins : IDisposable
    {
        readonly List<GCHandle> arrays = new List<GCHandle>();
        readonly List<Handle> handles = new List<Handle>();

        // Null stays null, and an empty array does not.
        public T* Array<T>(T[] items) where T : unmanaged
        {
            if (items == null) return null;
            arrays.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
            return (T*)arrays[arrays.Count - 1].AddrOfPinnedObject();
        }

        public T* Copy<T>(T value) where T : unmanaged => Array(new[] { value });

        public byte* Text(string text) => text == null ? null : text.IndexOf('\0') < 0
            ? Array(Encoding.UTF8.GetBytes(text + "\0"))
            : throw new ArgumentException("a name must not hold a zero character");

        public void* Hold(Handle handle)
        {
            if (handle == null) return null;
            void* native = handle.Enter(false);
            handles.Add(handle);
            return native;
        }

        public void** Hold(Handle[] all) => (void**)Array(all?.Select(handle => (IntPtr)Hold(handle)).ToArray());

        public void Dispose()
        {
            arrays.ForEach(array => array.Free());
            handles.ForEach(handle => handle.Exit(false));
        }
    }
}
