// The calls that languages.py describes, from C#.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Trackspace;

int cars = int.Parse(args[2]);
Double3[] all = MemoryMarshal.Cast<byte, Double3>(File.ReadAllBytes(args[1])).ToArray();

void Report(string name, Action<int> call, Func<ulong> digest)
{
    long[] samples = new long[all.Length / cars];
    for (int tick = 0; tick < samples.Length; tick++)
    {
        long start = Stopwatch.GetTimestamp();
        call(tick);
        samples[tick] = (Stopwatch.GetTimestamp() - start) * 1_000_000_000 / Stopwatch.Frequency;
    }
    Console.WriteLine($"{name} {digest():x16} [{string.Join(',', samples)}]");
}

using var track = new TrackReader().Load(args[0]);
using var tracker = new Tracker(track, cars);
using var race = new Race(tracker);
var (s, v, places, bodies) = (new double[cars], new float[cars], new uint[cars], new Double3[cars]);
Report("track", tick => { tracker.Update(all.AsSpan(tick * cars, cars), 0.0625); tracker.Columns(s: s, v: v); }, tracker.Digest);
Report("race", tick => { race.Update(all.AsSpan(tick * cars, cars), 0.0625); race.Places(places); }, race.Digest);

using var course = new Course(track);
using var simulation = new Simulation(course, cars / 2);
Report("bots", _ => { simulation.Step(); simulation.Bodies(bodies); }, simulation.Digest);

using var few = new Simulation(course, 32);
using var scanner = new Scanner();
var (positions, headings, ranges) = (new Double3[32], new Float3[32], new float[32 * 1080]);
few.Bodies(positions, headings: headings);
Report("scan", _ => scanner.Scan(few.Race.Tracker, positions, headings, ranges), () => (ulong)ranges.Sum(range => (long)BitConverter.SingleToUInt32Bits(range)));
