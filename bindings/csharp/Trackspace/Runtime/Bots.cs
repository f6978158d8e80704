using System;
using static Trackspace.Native;

namespace Trackspace
{
    /// <summary>The settings of bots. The arrays here take the place of the pointers in the options.</summary>
    public sealed unsafe class BotSettings
    {
        public BotOptions Options = BotOptions.Default;
        public Obstacle[] Obstacles;
        /// <summary>Further classes of vehicle on the same track.</summary>
        public Course[] Classes;
        /// <summary>The branches that bots take only when told to. Null leaves that to the library.</summary>
        public nuint[] PitLanes;

        public ulong Seed { get => Options.Seed; set => Options.Seed = value; }

        internal BotOptions* Pin(Pins pins)
        {
            var (own, obstacles, classes, pitLanes) = (Options, Obstacles, Classes, PitLanes);
            own.Obstacles = pins.Array(obstacles);
            own.Classes = pins.Hold(classes);
            own.PitLanes = pins.Array(pitLanes);
            (own.ObstacleCount, own.ClassCount, own.PitLaneCount) = (obstacles?.Length ?? 0, classes?.Length ?? 0, pitLanes?.Length ?? 0);
            return pins.Copy(own);
        }
    }

    /// <summary>Drivers for the cars of your own physics.</summary>
    public sealed unsafe class Bots : Handle
    {
        /// <summary>They aim for the checkpoints of the rules, and keep to their speed limits.</summary>
        public Bots(Course course, BotSettings settings = null, Rules rules = null)
        {
            using var courseLease = Read(course, nameof(course));
            using var pins = new Pins();
            void* made;
            Check(Native.BotsNew(
                courseLease, settings == null ? null : settings.Pin(pins), rules == null ? null : rules.Pin(pins), &made));
            Adopt(made);
        }

        /// <summary>Writes one control per row, for the next seconds. The tracker must have just resolved these positions.</summary>
        public void Drive(
            TrackerView tracker, Vectors positions, Vectors velocities, Vectors headings, double seconds,
            Span<Control> controls)
        {
            using var self = Write();
            using var trackerLease = Read(tracker, nameof(tracker));
            fixed (byte* positionsData = positions, velocitiesData = velocities, headingsData = headings)
            fixed (Control* first = controls)
            {
                NativeVectors positionsView = positions.At(positionsData), velocitiesView = velocities.At(velocitiesData), headingsView = headings.At(headingsData);
                Check(Native.BotsDrive(self, trackerLease, &positionsView, &velocitiesView, &headingsView, seconds, first, Size(controls.Length)));
            }
        }

        public Intent Intent(TrackerView tracker, int row)
        {
            using var self = Read();
            using var trackerLease = Read(tracker, nameof(tracker));
            Intent result;
            Check(Native.BotsIntent(self, trackerLease, Size(row), &result));
            return result;
        }

        /// <summary>Replaces a bot's orders. Begin with Orders.Default, which leaves it free.</summary>
        public void SetOrders(
            TrackerView tracker, int row, Orders orders, ReadOnlySpan<nuint> takeRoutes = default,
            ReadOnlySpan<nuint> avoidRoutes = default)
        {
            using var self = Write();
            using var trackerLease = Read(tracker, nameof(tracker));
            fixed (nuint* take = takeRoutes, avoid = avoidRoutes)
            {
                orders.TakeRoutes = take;
                orders.AvoidRoutes = avoid;
                (orders.TakeCount, orders.AvoidCount) = (takeRoutes.Length, avoidRoutes.Length);
                Check(Native.BotsSetOrders(self, trackerLease, Size(row), &orders));
            }
        }

        public void SetClass(TrackerView tracker, int row, int number)
        {
            using var self = Write();
            using var trackerLease = Read(tracker, nameof(tracker));
            Check(Native.BotsSetClass(self, trackerLease, Size(row), Size(number)));
        }

        /// <summary>Makes a bot forget its place across the road and its route, as after a respawn.</summary>
        public void Reset(int row)
        {
            using var self = Write();
            Check(Native.BotsReset(self, Size(row)));
        }

        /// <summary>Gives its number.</summary>
        public int AddObstacle(Obstacle obstacle)
        {
            using var self = Write();
            nuint result;
            Check(Native.BotsAddObstacle(self, &obstacle, &result));
            return checked((int)result);
        }

        public void MoveObstacle(int number, Obstacle to)
        {
            using var self = Write();
            Check(Native.BotsMoveObstacle(self, Size(number), &to));
        }

        public void RemoveObstacle(int number)
        {
            using var self = Write();
            Check(Native.BotsRemoveObstacle(self, Size(number)));
        }

        /// <summary>The whole state, which any process, language and later release can restore.</summary>
        public byte[] ToBytes() => NewList<byte>(0, (self, _, items, room, count) => Native.BotsToBytes(self, items, room, count));

        public void Restore(ReadOnlySpan<byte> bytes)
        {
            using var self = Write();
            fixed (byte* first = bytes)
            {
                Check(Native.BotsRestoreBytes(self, first, Size(bytes.Length)));
            }
        }

        private protected override void Free(void* native) => Native.BotsFree(native);
    }
}
