using System;
using static Trackspace.Native;

namespace Trackspace
{
    /// <summary>A SIMD level and threads. Without one, an object uses the widest level on the calling thread.</summary>
    public sealed unsafe class Engine : Handle
    {
        /// <summary>The threads include the calling one. The level is a name such as "avx2", or null for the widest.</summary>
        public Engine(int threads, string simd = null)
        {
            using var pins = new Pins();
            void* made;
            Check(Native.EngineNew(pins.Text(simd), Size(threads), &made));
            Adopt(made);
        }

        public string Simd => Text(0, (self, _, items, room, count) => Native.EngineSimd(self, items, room, count));

        private protected override void Free(void* native) => Native.EngineFree(native);
    }
}
